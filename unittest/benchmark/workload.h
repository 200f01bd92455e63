#pragma once

#include <string>
#include <vector>

#include "ani/neighborhood.h"
#include "ani/potential.h"

namespace ani::test {

// Seeded weights in ANI-2x's shapes, or near them: every element has the layers of its hydrogen.
const Potential& benchmark_potential();

// "water", "mixed" or "dipeptide", with a skin of 2 angstrom.
Neighborhood benchmark_system(const std::string& name);

// That system's first hydrogen atoms.
std::vector<int> hydrogens(const Neighborhood& atoms, int most);

}  // namespace ani::test
