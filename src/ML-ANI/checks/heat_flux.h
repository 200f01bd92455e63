#pragma once

#include <string>

#include "checks/model_atoms.h"

namespace ani::glue {

// A compute heat/flux over the model's atoms whose stress is not the centroid form.
std::string inexact_heat_flux(const ModelAtoms& atoms);

}  // namespace ani::glue
