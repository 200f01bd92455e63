// All of a model but its networks, as the JSON text that a native file's metadata holds.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ani/model.h"

namespace ani::io {

std::string constants_to_json(const Model& model);
Model constants_from_json(const std::string& text);

// A dispersion's tables as a file has them, with no padding. A pair's C6 goes row by row.
std::vector<double> references_of(const DispersionElement& element);
std::vector<double> c6_of(const DispersionTerm& term, std::size_t pair);

}  // namespace ani::io
