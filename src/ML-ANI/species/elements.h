#pragma once

#include <optional>

#include "model/type_elements.h"

namespace ani::species {

// Those given, or else those of the ANI pair styles, or else those of the labels or masses.
// Every rank must call it. Failures throw ani::Error.
glue::TypeElements choose_elements(LAMMPS_NS::LAMMPS* lmp, int groupbit, const std::optional<Words>& given);

}  // namespace ani::species
