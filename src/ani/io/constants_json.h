// All of a model but its networks, as the JSON text that a native file's metadata holds.
#pragma once

#include <string>

#include "ani/model.h"

namespace ani::io {

std::string constants_to_json(const Model& model);
Model constants_from_json(const std::string& text);

}  // namespace ani::io
