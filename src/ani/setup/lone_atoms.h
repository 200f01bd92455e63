#pragma once

#include <vector>

#include "ani/engine.h"

namespace ani {

// [element]: the energy that an engine gives each atom alone in vacuum, in kcal/mol. Throws ani::Error.
std::vector<double> lone_atom_energies(Engine& engine, int element_count, int member_count);

}  // namespace ani
