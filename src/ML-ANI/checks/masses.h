// What the masses of the atom types say about their elements.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ani/words.h"

namespace ani::glue {

// The element, among these, whose standard weight is this mass as people round it.
std::optional<std::string> element_with_mass(double mass, const Words& elements);

// A fault that names each type whose mass is another element's, or nothing. Isotopes, masses repartitioned to
// hydrogen and one mass for all types pass. `masses` is 0 where unset, and both lists start at type 1.
std::string contradicting_masses(const std::vector<double>& masses, const Words& symbols,
                                 const Words& elements);

}  // namespace ani::glue
