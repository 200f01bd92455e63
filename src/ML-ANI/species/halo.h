// Copies of the atoms around this rank's own. LAMMPS's ghosts would not do: their reach follows the pair
// style, and they are only as fresh as its neighbor lists.
#pragma once

#include <vector>

#include "species/site.h"

namespace LAMMPS_NS {
class Domain;
}

namespace ani::species {

// The owned sites, and every atom and periodic image within reach of them. Every rank must call it.
std::vector<Site> with_halo(MPI_Comm world, const LAMMPS_NS::Domain& cell, std::vector<Site> owned,
                            double reach);

}  // namespace ani::species
