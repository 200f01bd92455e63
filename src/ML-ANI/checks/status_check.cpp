#include "checks/status_check.h"

#include <algorithm>
#include <cmath>

#include "ani/edges.h"
#include "checks/model_atoms.h"
#include "fix.h"
#include "min.h"
#include "modify.h"
#include "update.h"

namespace ani::glue {
namespace {

std::string place(const Sites& sites, int atom) {
  const Vec3<double> x = position(sites.positions, atom);
  return sites.name(atom) + " at " + join({number_text(x.x), number_text(x.y), number_text(x.z)});
}

std::string overlap(const Sites& sites, const std::array<int, 2>& pair) {
  const Vec3<double> d = edge_vector(sites.positions, pair[0], pair[1]);
  return sites.name(pair[0]) + " and " + sites.name(pair[1]) + " are only " +
         number_text(std::sqrt(dot(d, d)), 3) + " angstrom apart";
}

}  // namespace

void StatusCheck::check(const Status& status, bool may_overlap, const std::function<Sites()>& sites) {
  if (lmp_->update->whichflag == 2 && lmp_->update->setupflag != 0) {
    minimisation_began_overlapped_ = sum_over_ranks(lmp_, status.collapsed_pair ? 1 : 0) > 0;
  }
  const bool collapsed = status.collapsed_pair && !may_overlap &&
                         !model_.options().allows(Allowance::overlap) && overlap_is_collapse();
  reporter_.refuse_in_step(collapsed || !status.trusted() ? fault(status, sites()) : "");
}

// A run in which nothing moves gives the model's value for whatever it is asked. A minimisation may start
// from an overlap, and be cut short there, but must not come to rest in one.
bool StatusCheck::overlap_is_collapse() const {
  const LAMMPS_NS::Update& update = *lmp_->update;
  const LAMMPS_NS::Modify& modify = *lmp_->modify;
  const auto moves_atoms = [](const LAMMPS_NS::Fix* fix) {
    return fix->time_integrate != 0 || fix->force_reneighbor != 0;
  };
  if (update.whichflag != 2)
    return update.nsteps > 0 && std::any_of(modify.fix, modify.fix + modify.nfix, moves_atoms);
  if (update.setupflag != 0 || update.ntimestep != update.firststep + update.nsteps) return false;
  const bool came_to_rest =
      update.ntimestep < update.laststep && update.minimize->stop_condition != LAMMPS_NS::Min::MAXEVAL;
  return came_to_rest || !minimisation_began_overlapped_;
}

std::string StatusCheck::fault(const Status& status, const Sites& sites) const {
  const std::string step = " on step " + std::to_string(lmp_->update->ntimestep);
  if (status.bad_atom) {
    for (int atom = 0; atom < sites.count; ++atom) {
      const Vec3<double> x = position(sites.positions, atom);
      if (std::isfinite(x.x + x.y + x.z)) continue;
      return "the position of " + place(sites, atom) + " is not finite" + step +
             ". Check whatever moves that atom, and its velocity and mass";
    }
    return "the energy or force of " + place(sites, *status.bad_atom) + " is not finite, or too large," +
           step + ". Look for overlapping atoms, or shorten the timestep" +
           (status.collapsed_pair ? ".\nAlso, " + overlap(sites, *status.collapsed_pair) : "");
  }
  if (status.crowded_atom) {
    return place(sites, *status.crowded_atom) + " has more neighbours within the angular cutoff" + step +
           " than the limit of " + std::to_string(most_angular_neighbors) +
           ". No matter is that dense: check the length unit, the box, and atoms that were made twice";
  }
  return or_allow(
      Allowance::overlap,
      overlap(sites, *status.collapsed_pair) + step +
          ". The model was not trained there, and has collapsed into an unphysical state. Minimise "
          "a packed structure first, and check the timestep and the temperature");
}

}  // namespace ani::glue
