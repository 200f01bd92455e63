#pragma once

#include <cstdint>
#include <string>

#include "ani/model.h"

namespace ani::io {

// Reads a .nnf file and the weight files that it names, and takes their size from the budget.
Network read_neurochem_network(const std::string& path, int features, std::uint64_t& byte_budget);

}  // namespace ani::io
