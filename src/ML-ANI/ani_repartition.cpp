#include "ani_repartition.h"

#include <array>
#include <cmath>
#include <vector>

#include "ani/periodic_table.h"
#include "ani/words.h"
#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "group.h"
#include "host/atom_masses.h"
#include "host/queries.h"
#include "host/reporter.h"
#include "species/halo.h"
#include "species/site_grid.h"

using namespace ani::glue;
using ani::number_text;
using ani::species::Site;

namespace LAMMPS_NS {
namespace {

constexpr double longest_bond = 1.7;  // to a hydrogen, in angstrom
constexpr ani::species::Key keys_per_rank = 1LL << 32;

enum Kind { massless, hydrogen, heavy };

class Repartition {
 public:
  Repartition(LAMMPS* lmp, const Reporter& reporter, int groupbit, double mass)
      : lmp_(lmp), atom_(*lmp->atom), reporter_(reporter), groupbit_(groupbit), mass_(mass) {
    for (int i = 0; i < atom_.nlocal; ++i)
      masses_.push_back(atom_.rmass_flag != 0 ? atom_.rmass[i] : atom_.mass[atom_.type[i]]);
  }

  // Changes nothing unless all of it can be done.
  void run() {
    double hydrogens = 0, changing = 0;
    for (int i = 0; i < atom_.nlocal; ++i) {
      hydrogens += is_chosen(i) ? 1 : 0;
      changing += gain(i) != 0 ? 1 : 0;
    }
    hydrogens = sum_over_ranks(lmp_, hydrogens);
    changing = sum_over_ranks(lmp_, changing);
    if (hydrogens == 0)
      reporter_.stop("the group has no hydrogen, which is a type with a mass from 0.9 to 4.1");

    const std::vector<double> masses = new_masses(nearest_sites());
    give_atoms_masses(lmp_);
    give_templates_masses(lmp_);
    if (velocities_suit(masses)) {
      reporter_.log("ani/repartition keeps the velocities, which are those of heavy hydrogens already");
    } else {
      keep_temperature(masses);
    }
    std::copy(masses.begin(), masses.end(), atom_.rmass);
    reporter_.log("ani/repartition: " + number_text(hydrogens, 15) + " hydrogens have mass " +
                  number_text(mass_) + ", of which " + number_text(changing, 15) + " were changed");
  }

 private:
  struct Nearest {
    double squared_distance = HUGE_VAL;
    Site site{{}, 0, massless, -1};
  };

  Kind kind(int i) const {
    const double mass = atom_.mass != nullptr ? atom_.mass[atom_.type[i]] : atom_.rmass[i];
    const bool is_helium = std::abs(mass - ani::atomic_weights[1]) < 0.001;
    return mass < 0.9 || is_helium ? massless : mass < 4.1 ? hydrogen : heavy;
  }
  bool is_chosen(int i) const { return (atom_.mask[i] & groupbit_) != 0 && kind(i) == hydrogen; }
  double gain(int i) const { return is_chosen(i) ? mass_ - masses_[i] : 0; }
  std::string name(int i) const {
    return atom_.tag_enable != 0 ? "atom " + std::to_string(atom_.tag[i]) : "an atom";
  }

  // [owned atom]
  std::vector<Nearest> nearest_sites() const {
    std::vector<Site> sites;
    for (int i = 0; i < atom_.nlocal; ++i) {
      const double* x = atom_.x[i];
      if (kind(i) != massless)
        sites.push_back({{x[0], x[1], x[2]}, lmp_->comm->me * keys_per_rank + i, kind(i), i});
    }
    std::vector<Nearest> nearest(atom_.nlocal);
    const auto offer = [&](const Site& own, const Site& other, double squared_distance) {
      if (own.atom >= 0 && own.key != other.key && squared_distance < nearest[own.atom].squared_distance)
        nearest[own.atom] = {squared_distance, other};
    };
    ani::species::SiteGrid(ani::species::with_halo(lmp_->world, *lmp_->domain, sites, longest_bond),
                           longest_bond)
        .for_each_pair([&](const Site& a, const Site& b, double squared_distance) {
          offer(a, b, squared_distance);
          offer(b, a, squared_distance);
        });
    return nearest;
  }

  std::vector<double> new_masses(const std::vector<Nearest>& nearest) const {
    struct Debt {
      int atom;
      double mass;
    };
    std::vector<Debt> debts;
    std::vector<int> ranks;
    std::vector<double> masses = masses_;
    std::string fault;
    for (int i = 0; i < atom_.nlocal; ++i) {
      if (gain(i) == 0) continue;
      const Site& partner = nearest[i].site;
      if (partner.element != heavy) {
        fault = name(i) + " is a hydrogen that is bonded to no heavy atom: " +
                (partner.element == hydrogen
                     ? "its nearest neighbour is another hydrogen"
                     : "there is none within " + number_text(longest_bond) + " angstrom") +
                ". Leave such hydrogens out of the group";
      }
      masses[i] = mass_;
      debts.push_back({static_cast<int>(partner.key % keys_per_rank), gain(i)});
      ranks.push_back(static_cast<int>(partner.key / keys_per_rank));
    }
    reporter_.refuse(fault);

    debts = ani::species::Route(lmp_->world, ranks).send(debts);
    for (const Debt& debt : debts) masses[debt.atom] -= debt.mass;
    for (const Debt& debt : debts) {
      if (masses[debt.atom] >= mass_) continue;
      fault = name(debt.atom) + " would be left with a mass of " + number_text(masses[debt.atom]) +
              ", lighter than its hydrogens. Give a smaller mass than " + number_text(mass_);
    }
    reporter_.refuse(fault);
    return masses;
  }

  // As after write_data and read_data, which bring back the old masses. The hydrogens then seem several times
  // colder than their partners, and with the new masses as warm. Few atoms could seem so by chance.
  bool velocities_suit(const std::vector<double>& masses) const {
    std::array<double, 6> sums{};  // [hydrogens, partners][count, old and new kinetic energy]
    for (int i = 0; i < atom_.nlocal; ++i) {
      if (masses[i] == masses_[i]) continue;
      const double *v = atom_.v[i], squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
      double* own = &sums[kind(i) == hydrogen ? 0 : 3];
      own[0] += 1;
      own[1] += masses_[i] * squared;
      own[2] += masses[i] * squared;
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), 6, MPI_DOUBLE, MPI_SUM, lmp_->world);
    const auto imbalance = [&](int energy) {
      return std::abs(std::log(sums[energy] / sums[0] * sums[3] / sums[3 + energy]));
    };
    return sums[3] >= 20 && imbalance(1) > std::log(2) && imbalance(2) < imbalance(1);
  }

  // Each atom keeps its kinetic energy, but for a common shift that keeps the total momentum.
  void keep_temperature(const std::vector<double>& masses) {
    std::array<double, 4> gained{};  // momentum, and the mass of the atoms that change
    for (int i = 0; i < atom_.nlocal; ++i) {
      if (masses[i] == masses_[i]) continue;
      for (int axis = 0; axis < 3; ++axis) {
        double& velocity = atom_.v[i][axis];
        gained[axis] -= masses_[i] * velocity;
        velocity *= std::sqrt(masses_[i] / masses[i]);
        gained[axis] += masses[i] * velocity;
      }
      gained[3] += masses[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, gained.data(), 4, MPI_DOUBLE, MPI_SUM, lmp_->world);
    for (int i = 0; i < atom_.nlocal; ++i) {
      for (int axis = 0; masses[i] != masses_[i] && axis < 3; ++axis)
        atom_.v[i][axis] -= gained[axis] / gained[3];
    }
  }

  LAMMPS* lmp_;
  Atom& atom_;
  const Reporter& reporter_;
  int groupbit_;
  double mass_;
  std::vector<double> masses_;  // [owned atom], until now
};

}  // namespace

void ANIRepartition::command(int count, char** arguments) {
  const Reporter reporter(lmp, "ani/repartition");
  if (count != 2) reporter.stop("write a group and a mass, as in: ani/repartition all 3.024");
  if (domain->box_exist == 0)
    reporter.stop("there are no atoms yet. Give it after read_data or read_restart");
  const int index = group->find(arguments[0]);
  if (index < 0) reporter.stop("there is no group '" + std::string(arguments[0]) + "'");
  const double mass = utils::numeric(FLERR, arguments[1], false, lmp);
  if (!(mass >= 0.9))
    reporter.stop("MASS is a hydrogen's whole new mass, and at least 0.9. The usual one is 3.024");
  reporter.stop_on_error([&] { kcal_in_units(*lmp); });  // lengths must be in angstrom
  atom->check_mass(FLERR);

  if (restart_has_masses(*lmp)) give_atoms_masses(lmp);
  Repartition(lmp, reporter, group->bitmask[index], mass).run();
}

}  // namespace LAMMPS_NS
