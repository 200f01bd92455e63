// Which of LAMMPS's pair styles act between a region's atoms, in a form that gives one pair's term.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pair.h"
#include "region/region.h"

namespace ani::region {

struct PairStyle {
  LAMMPS_NS::Pair* pair;  // whose single() gives the term
  double cutoff_squared;
  const double* scale;                         // which fix adapt sets, and single() ignores
  const double *lj_weights, *coulomb_weights;  // [bonds away], and 1 for none
};

class PairStyles {
 public:
  // Throws ani::Error for a style whose terms in the region cannot be removed exactly.
  PairStyles(LAMMPS* lmp, const Region& region);

  // There are several only under hybrid/overlay.
  const std::vector<PairStyle>& between(int first_atom, int second_atom) const {
    return styles_[kind_[first_atom] * types_.size() + kind_[second_atom]];
  }

 private:
  std::vector<PairStyle> find(int first_type, int second_type);
  LAMMPS_NS::Pair* with_single(LAMMPS_NS::Pair* pair, const std::string& name);

  LAMMPS* lmp_;
  std::vector<int> types_;                      // [kind]: those in the region
  std::vector<int> kind_;                       // [atom]
  std::vector<std::vector<PairStyle>> styles_;  // [kind][kind]
  std::map<LAMMPS_NS::Pair*, std::unique_ptr<LAMMPS_NS::Pair>> stand_ins_;
};

}  // namespace ani::region
