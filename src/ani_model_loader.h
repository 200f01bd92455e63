// Bringing a native or NeuroChem model to every rank. Failures throw ani::Error.
#pragma once

#include <memory>
#include <string>

#include "ani/model.h"
#include "ani_options.h"
#include "ani_ranks.h"

namespace ani::glue {

// The file for a model's name. For lammps-ani's MODEL.pt, it is the conversion beside that.
std::string find_ani_model(const std::string& name);

struct LoadedModel {
  std::shared_ptr<const Model> model;  // with the active members only
  std::string checksum;                // of the whole file's model
  int members_in_file = 0;
};

// Every rank must call this. Only the first one reads the file.
LoadedModel load_ani_model(LAMMPS* lmp, const std::string& path, const AniOptions& options);

}  // namespace ani::glue
