// Reading the members of a model that the options ask for.
#pragma once

#include <memory>
#include <string>

#include "ani/model.h"
#include "ani/setup/options.h"

namespace ani {

struct LoadedModel {
  std::shared_ptr<Model> model;  // with the active members only
  std::string checksum{};        // of the whole file's model
  int members_in_file = 0;
};

// Throws ani::Error.
LoadedModel load_model(const std::string& path, const Options& options);

}  // namespace ani
