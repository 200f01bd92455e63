// Commands of the user's input that would go wrong beside a region. Each function gives a message with the
// cause and the fix, or nothing.
#pragma once

#include <string>

#include "fix.h"
#include "region/region.h"

namespace ani::region {

// Integrators, and fixes and computes that find energies or change bonds behind the region's back.
std::string find_unsupported_command(LAMMPS* lmp, const Region& region);

// compute fep, which is right only if it perturbs nothing inside the region.
std::string find_perturbation(LAMMPS* lmp);

// A CMAP term that the model should replace. It looks at this rank's terms only.
std::string find_cmap_term(LAMMPS* lmp, const Region& region);

// Another fix ani/mm that has one of this one's atoms.
std::string find_shared_atom(LAMMPS* lmp, const Region& region, const LAMMPS_NS::Fix& own);

// No fault, but a line for the log. `switched_off` counts the region's terms that fix shake may have taken.
std::string describe_constraints(LAMMPS* lmp, const Region& region, int switched_off,
                                 const std::string& group);

}  // namespace ani::region
