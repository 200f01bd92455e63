// Whether the input agrees with what the model takes its atoms for.
#pragma once

#include <string>

#include "checks/model_atoms.h"

namespace ani::glue {

// lammps-ani's line leaves the types past the model's last element without one.
std::string atom_of_surplus_type(const ModelAtoms& atoms);

// A type label that is the symbol of another element than its type's.
std::string contradicting_label(const ModelAtoms& atoms);

// Every rank must call the rest.
std::string net_charge(const ModelAtoms& atoms);
// A step that the lightest of the model's moving atoms cannot follow.
std::string too_long_timestep(const ModelAtoms& atoms);
// Corrections so far apart, under mts, that they resonate with those atoms' vibrations.
std::string too_long_outer_step(const ModelAtoms& atoms, int interval);

}  // namespace ani::glue
