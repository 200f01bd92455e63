#include "host/atom_masses.h"

#include <algorithm>

#include "atom.h"
#include "host/private_access.h"
#include "modify.h"

namespace ani::glue {
namespace {

const std::string fix_id = "ANI_MASSES";

ANI_REACH_MEMBER(ids_in_restart, LAMMPS_NS::Modify, id_restart_peratom);

}  // namespace

bool has_repartitioned_masses(const LAMMPS& lmp) { return lmp.modify->get_fix_by_id(fix_id) != nullptr; }

bool restart_has_masses(const LAMMPS& lmp) {
  char** ids = ids_in_restart(*lmp.modify);
  return lmp.atom->rmass_flag == 0 && std::count(ids, ids + lmp.modify->nfix_restart_peratom, fix_id) > 0;
}

void give_atoms_masses(LAMMPS* lmp) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  if (atom.rmass_flag != 0) return;
  const bool are_restored = restart_has_masses(*lmp);
  lmp->modify->add_fix(fix_id + " all property/atom rmass ghost yes writedata no");
  lmp->modify->add_fix(fix_id + "_NEW all ANI/NEW_MASSES");
  for (int i = 0; !are_restored && i < atom.nlocal; ++i) atom.rmass[i] = atom.mass[atom.type[i]];
}

}  // namespace ani::glue
