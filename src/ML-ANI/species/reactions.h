// A reaction is a set of old and new molecules that shared atoms join together.
#pragma once

#include <string>
#include <vector>

#include "species/molecules.h"

namespace ani::species {

// This rank's share of the equations, as "CH4 + HO -> CH3 + H2O". Every rank must call it.
std::vector<std::string> find_reactions(MPI_Comm world, const Molecules& molecules);

}  // namespace ani::species
