#include "host/substyles.h"

#include <algorithm>

#include "force.h"
#include "host/private_access.h"
#include "pair_hybrid.h"
#include "pair_hybrid_scaled.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::PairHybrid;
using LAMMPS_NS::PairHybridScaled;

ANI_REACH_MEMBER(style_count, PairHybrid, nstyles);
ANI_REACH_MEMBER(styles_of, PairHybrid, styles);
ANI_REACH_MEMBER(names_of, PairHybrid, keywords);
ANI_REACH_MEMBER(own_special_lj, PairHybrid, special_lj);
ANI_REACH_MEMBER(own_special_coul, PairHybrid, special_coul);
ANI_REACH_MEMBER(counts_by_types, PairHybrid, nmap);
ANI_REACH_MEMBER(styles_by_types, PairHybrid, map);
ANI_REACH_MEMBER(weights_of, PairHybridScaled, scaleval);

}  // namespace

std::vector<Substyle> substyles(LAMMPS* lmp) {
  const LAMMPS_NS::Force& force = *lmp->force;
  if (force.pair == nullptr) return {};
  auto* hybrid = dynamic_cast<PairHybrid*>(force.pair);
  if (hybrid == nullptr) return {{force.pair, force.pair_style, 1, force.special_lj, force.special_coul}};

  auto* scaled = dynamic_cast<PairHybridScaled*>(hybrid);
  std::vector<Substyle> all;
  for (int index = 0; index < style_count(*hybrid); ++index) {
    const double* lj = own_special_lj(*hybrid)[index];
    const double* coul = own_special_coul(*hybrid)[index];
    all.push_back({styles_of(*hybrid)[index], names_of(*hybrid)[index],
                   scaled != nullptr ? weights_of(*scaled)[index] : 1, lj != nullptr ? lj : force.special_lj,
                   coul != nullptr ? coul : force.special_coul});
  }
  return all;
}

double weight_in_hybrid(LAMMPS* lmp, const LAMMPS_NS::Pair* style) {
  for (const Substyle& substyle : substyles(lmp)) {
    if (substyle.style == style) return substyle.weight;
  }
  return 0;
}

bool has_type_pair(LAMMPS* lmp, const LAMMPS_NS::Pair* style, int first_type, int second_type) {
  auto* hybrid = dynamic_cast<PairHybrid*>(lmp->force->pair);
  if (hybrid == nullptr) return style == lmp->force->pair;
  const auto [low, high] = std::minmax(first_type, second_type);
  const int* indices = styles_by_types(*hybrid)[low][high];
  return std::any_of(indices, indices + counts_by_types(*hybrid)[low][high],
                     [&](int index) { return styles_of(*hybrid)[index] == style; });
}

}  // namespace ani::glue
