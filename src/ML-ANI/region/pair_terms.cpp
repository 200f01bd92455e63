#include "region/pair_terms.h"

#include <cmath>

#include "ani/error.h"
#include "atom.h"
#include "comm.h"
#include "force.h"
#include "group.h"
#include "host/queries.h"
#include "host/substitute.h"
#include "kspace.h"
#include "lammps.h"
#include "neighbor.h"
#include "region/host_styles.h"

namespace ani::region {
namespace {

struct PairValue {
  double energy = 0, force_over_r = 0;
};

// What Ewald's reciprocal sum gives a pair, at any distance, apart from its other images.
class ReciprocalShare {
 public:
  explicit ReciprocalShare(LAMMPS_NS::Force& force) {
    if (force.kspace == nullptr || force.kspace->compute_flag == 0) return;
    strength_ = force.qqrd2e * *static_cast<double*>(force.kspace->extract("scale"));
    g_ = force.kspace->g_ewald;
  }

  PairValue operator()(double charge_product, double r_squared) const {
    if (strength_ * charge_product == 0) return {};
    const double r = std::sqrt(r_squared);
    const double energy = strength_ * charge_product * std::erf(g_ * r) / r;
    const double gaussian = strength_ * charge_product * M_2_SQRTPI * g_ * std::exp(-g_ * g_ * r_squared);
    return {energy, (energy - gaussian) / r_squared};
  }

 private:
  double strength_ = 0, g_ = 0;
};

void subtract(const PairValue& value, int first, int second, const Vector& separation, Tally& tally) {
  const Vector on_second = value.force_over_r * separation;
  const Virial virial = outer(separation, on_second);
  tally.removed_energy() += value.energy;
  tally.add_force(first, on_second);
  tally.add_force(second, -1.0 * on_second);
  tally.add_virial(-1, virial.data());
  if (!tally.per_atom()) return;
  for (const int atom : {first, second}) tally.add_to_atom(atom, -0.5, value.energy, virial.data());
}

}  // namespace

PairTerms::PairTerms(LAMMPS* lmp, const Region& region) : lmp_(lmp), region_(region), styles_(lmp, region) {
  if (lmp->force->kspace == nullptr) return;
  const std::string name = glue::plain_name(lmp->force->kspace_style);
  if (is_listed(name, "ewald pppm pppm/cg pppm/stagger pppm/tip4p")) return;
  throw Error("the terms of kspace style " + name +
              " cannot be removed from the region exactly. Use ewald, pppm or pppm/tip4p");
}

// Whether neigh_modify has taken the pair out of LAMMPS's lists, so that it has no real-space term.
bool PairTerms::is_excluded(const Site& first, const Site& second) const {
  const LAMMPS_NS::Neighbor& lists = *lmp_->neighbor;
  const int shared_groups = first.mask & second.mask;
  if (lists.includegroup != 0 && (shared_groups & lmp_->group->bitmask[lists.includegroup]) == 0) return true;
  if (lists.nex_type > 0 && lists.ex_type[first.type][second.type] != 0) return true;
  for (int rule = 0; rule < lists.nex_group; ++rule) {
    const int one = lists.ex1_bit[rule], other = lists.ex2_bit[rule];
    if ((first.mask & one) != 0 && (second.mask & other) != 0) return true;
    if ((first.mask & other) != 0 && (second.mask & one) != 0) return true;
  }
  for (int rule = 0; rule < lists.nex_mol; ++rule) {
    const bool is_within = lists.ex_mol_intra[rule] != 0;
    if ((shared_groups & lists.ex_mol_bit[rule]) != 0 && is_within == (first.molecule == second.molecule)) {
      return true;
    }
  }
  return false;
}

void PairTerms::remove(Frame& frame, Tally& tally) const {
  const glue::Substitute charges(lmp_->atom->q, frame.charges.data());  // single() reads them by index
  const ReciprocalShare reciprocal(*lmp_->force);
  std::vector<int> bonds_away;
  for (int i = lmp_->comm->me; i < region_.size; i += lmp_->comm->nprocs) {
    bonds_away.assign(region_.sites.size(), 0);
    for (const Relative& relative : region_.relatives[i]) bonds_away[relative.site] = relative.bonds_away;

    for (int j = i + 1; j < region_.size; ++j) {
      const Site &first = region_.sites[i], &second = region_.sites[j];
      const Vector separation = frame.separation(i, j);
      const double r_squared = dot(separation, separation);
      PairValue value = reciprocal(frame.charges[i] * frame.charges[j], r_squared);
      for (const PairStyle& style : styles_.between(i, j)) {
        if (r_squared >= style.cutoff_squared || is_excluded(first, second)) continue;
        double force_over_r = 0;
        value.energy += *style.scale * style.pair->single(i, j, first.type, second.type, r_squared,
                                                          style.coulomb_weights[bonds_away[j]],
                                                          style.lj_weights[bonds_away[j]], force_over_r);
        value.force_over_r += *style.scale * force_over_r;
      }
      subtract(value, i, j, separation, tally);
    }
  }
}

}  // namespace ani::region
