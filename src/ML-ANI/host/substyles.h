// The pair styles that are at work: the only one, or those of a hybrid.
#pragma once

#include <string>
#include <vector>

#include "host/ranks.h"

namespace LAMMPS_NS {
class Pair;
}

namespace ani::glue {

struct Substyle {
  LAMMPS_NS::Pair* style;
  std::string name;
  double weight;               // under hybrid/scaled; else 1
  const double* special_lj;    // [bonds between two atoms, or 0]
  const double* special_coul;  // likewise
};

std::vector<Substyle> substyles(LAMMPS* lmp);

double weight_in_hybrid(LAMMPS* lmp, const LAMMPS_NS::Pair* style);

// Whether the pair_coeff lines have left this pair of atom types to the style.
bool has_type_pair(LAMMPS* lmp, const LAMMPS_NS::Pair* style, int first_type, int second_type);

}  // namespace ani::glue
