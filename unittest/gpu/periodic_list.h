#pragma once

#include <array>

#include "ani/cluster.h"
#include "support/structure.h"

namespace ani::test {

// Copies of an orthogonal periodic cell, with ghosts and a list as LAMMPS would make them: atoms sorted by
// bin, then ghosts. It takes linear time, which make_system() does not.
Cluster periodic_list(const Structure& cell, const std::array<int, 3>& copies, int elements,
                      double list_cutoff);

}  // namespace ani::test
