#include "fix_ani_new_masses.h"

#include <algorithm>
#include <cmath>

#include "RIGID/fix_shake.h"
#include "ani/words.h"
#include "atom.h"
#include "host/atom_masses.h"
#include "host/private_access.h"
#include "host/reporter.h"
#include "modify.h"

namespace LAMMPS_NS {
namespace {

ANI_REACH_MEMBER(masses_to_hold, FixShake, mass_list);
ANI_REACH_MEMBER(count_of_masses, FixShake, nmass);

// Such a fix chooses its bonds by the atoms' own masses, and says nothing if it finds none.
std::string missed_hydrogen(const Atom& atom, FixShake& shake) {
  const auto is_listed = [&](double mass) {
    return std::any_of(masses_to_hold(shake), masses_to_hold(shake) + count_of_masses(shake),
                       [&](double listed) { return std::abs(listed - mass) <= 0.1; });
  };
  for (int i = 0; i < atom.nlocal; ++i) {
    if ((atom.mask[i] & shake.groupbit) == 0 || !is_listed(atom.mass[atom.type[i]]) ||
        is_listed(atom.rmass[i]))
      continue;
    return "fix " + std::string(shake.id) + " is to hold the bonds of atoms with mass " +
           ani::number_text(atom.mass[atom.type[i]]) + ", but misses those that were made heavier. Add " +
           ani::number_text(atom.rmass[i]) + " to the masses after its 'm'";
  }
  return "";
}

}  // namespace

FixANINewMasses::FixANINewMasses(LAMMPS* lmp, int count, char** arguments) : Fix(lmp, count, arguments) {
  create_attribute = 1;
}

void FixANINewMasses::init() {
  ani::glue::give_templates_masses(lmp);
  // A fix that came before this one chose its bonds by the old masses.
  for (int index = modify->find_fix(id) + 1; atom->rmass_flag != 0 && index < modify->nfix; ++index) {
    Fix* fix = modify->fix[index];
    if (!utils::strmatch(fix->style, "^shake") && !utils::strmatch(fix->style, "^rattle")) continue;
    ani::glue::Reporter(lmp, "ani/repartition").refuse(missed_hydrogen(*atom, *static_cast<FixShake*>(fix)));
  }
}

void FixANINewMasses::set_arrays(int i) {
  if (atom->rmass_flag != 0) atom->rmass[i] = atom->mass[atom->type[i]];
}

}  // namespace LAMMPS_NS
