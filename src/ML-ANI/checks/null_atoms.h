// Whether the atoms that the model ignores are taken care of.
#pragma once

#include <string>

#include "checks/model_atoms.h"

namespace ani::glue {

std::string bond_to_null_atom(const ModelAtoms& atoms);
std::string null_atom_without_style(const ModelAtoms& atoms);

}  // namespace ani::glue
