// The model that `fast` names. It runs as the full one does, with all its members.
#pragma once

#include <memory>
#include <string>

#include "model/element_map.h"
#include "model/engines.h"

namespace ani::glue {

class FastModel {
 public:
  // Every rank must call this. It tries `last_path` if the name is no longer found. Throws ani::Error.
  FastModel(LAMMPS* lmp, const Reporter& reporter, const ModelSource& full, const Words& symbols,
            const std::string& name, const std::string& last_path);

  const ModelSource& source() const { return *source_; }
  const ElementMap& map() const { return map_; }
  Engines& engines() { return engines_; }

 private:
  std::unique_ptr<ModelSource> source_;
  ElementMap map_;
  Engines engines_;
};

}  // namespace ani::glue
