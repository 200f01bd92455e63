// The hydrogens that cap a region where bonds leave it.
#pragma once

#include <vector>

#include "ani/words.h"
#include "region/region.h"

namespace ani::region {

// It lies on the line from the inner atom to the outer one.
struct Link {
  int inner, outer;  // sites
  double length;     // from the inner atom
};

// `symbols` is [site], and may be empty or NULL outside the region. Throws ani::Error for a cut that makes no
// chemical sense.
std::vector<Link> find_links(LAMMPS* lmp, const Region& region, const Words& symbols);

}  // namespace ani::region
