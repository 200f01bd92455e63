#include "host/atom_masses.h"

#include <algorithm>

#include "atom.h"
#include "host/private_access.h"
#include "memory.h"
#include "modify.h"
#include "molecule.h"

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

// LAMMPS would otherwise take an inserted atom's mass from its radius, and crash where there is none.
void give_templates_masses(LAMMPS* lmp) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  for (int index = 0; atom.rmass_flag != 0 && atom.mass != nullptr && index < atom.nmolecule; ++index) {
    LAMMPS_NS::Molecule& molecule = *atom.molecules[index];
    if (molecule.rmassflag != 0 || molecule.typeflag == 0) continue;
    lmp->memory->grow(molecule.rmass, molecule.natoms, "molecule:rmass");
    for (int i = 0; i < molecule.natoms; ++i)
      molecule.rmass[i] = atom.mass[std::min(molecule.type[i], atom.ntypes)];
    molecule.rmassflag = 1;
  }
}

}  // namespace ani::glue
