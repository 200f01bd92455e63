#pragma once

#include <string>

#include "checks/model_atoms.h"

namespace ani::glue {

// A classical bond, angle, dihedral or improper whose atoms are all the model's. It reads LAMMPS's lists of
// terms, which leave out those that a constraint has switched off.
std::string bonded_term_counted_twice(const ModelAtoms& atoms);

}  // namespace ani::glue
