// ANI describes neutral molecules with no unpaired electron.
#pragma once

#include <string>
#include <vector>

#include "region/links.h"

namespace ani::region {

// Names a molecule of the capped region that is an ion or a radical, or nothing. `symbols` is [site].
std::string find_ion_or_radical(const Region& region, const Words& symbols, const std::vector<Link>& links);

}  // namespace ani::region
