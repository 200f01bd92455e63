#include "host/bonded_neighbors.h"

#include <algorithm>

#include "atom.h"
#include "force.h"
#include "host/queries.h"
#include "host/substyles.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "pair.h"

namespace ani::glue {
namespace {

constexpr int left_out = 0, flagged = 2;

bool lists_would_lack_them(const LAMMPS& lmp) {
  const LAMMPS_NS::Force& force = *lmp.force;
  const auto is_zero = [&](int bonds) {
    return force.special_lj[bonds] == 0 && force.special_coul[bonds] == 0;
  };
  return lmp.atom->molecular != LAMMPS_NS::Atom::ATOMIC && force.kspace == nullptr &&
         (is_zero(1) || is_zero(2) || is_zero(3));
}

// Such a style ignores the weights, so it would see new neighbours.
bool has_other_manybody_style(LAMMPS* lmp) {
  const std::vector<Substyle> styles = substyles(lmp);
  return std::any_of(styles.begin(), styles.end(), [](const Substyle& other) {
    return other.style->manybody_flag != 0 && other.name.rfind("ani", 0) != 0;
  });
}

}  // namespace

// LAMMPS works out its flags anew for each run, and then calls a style only if the request has changed.
// Commands such as create_bonds rely on the plain lists.
void BondedNeighbors::ask(LAMMPS* lmp, LAMMPS_NS::NeighRequest& request) {
  wanted_ = run_is_coming(*lmp) && lists_would_lack_them(*lmp) && !has_other_manybody_style(lmp);
  if (wanted_) request.set_id(++requests_);
}

void BondedNeighbors::keep(LAMMPS* lmp) const {
  int* flags = lmp->neighbor->special_flag;
  if (wanted_) std::replace(flags + 1, flags + 4, left_out, flagged);
}

}  // namespace ani::glue
