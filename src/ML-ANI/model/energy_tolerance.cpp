#include "model/energy_tolerance.h"

#include <cmath>

#include "ani/setup/lone_atoms.h"
#include "atom.h"
#include "host/queries.h"
#include "min.h"
#include "output.h"
#include "thermo.h"
#include "update.h"

namespace ani::glue {

void EnergyTolerance::update(LAMMPS* lmp, const ModelUser& caller) {
  LAMMPS_NS::Update& run = *lmp->update;
  if (run.whichflag != 2) return;
  if (run.setupflag != 0) {
    if (run.etol != written_) given_ = run.etol;  // prd and tad set it once for all their quenches
    self_energy_ = 0;
    const std::vector<ModelUser*> users = model_users(lmp);
    if (given_ == 0 || users.front() != &caller) return;
    for (ModelUser* user : users) self_energy_ += user->self_energy();
    return;
  }
  if (self_energy_ == 0) return;
  const double atoms = lmp->output->thermo->normflag != 0 ? static_cast<double>(lmp->atom->natoms) : 1;
  const double total = run.minimize->eprevious * atoms;
  if (total != 0) run.etol = written_ = given_ * std::abs((total - self_energy_) / total);
}

double energy_of_lone_atoms(LAMMPS* lmp, const ModelParts& parts) {
  const ModelFacts& facts = parts.model.facts();
  const std::vector<double> lone = lone_atom_energies(
      parts.engines.current(), static_cast<int>(facts.elements.size()), facts.member_count);
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  double energy = 0;
  for (int i = 0; i < atom.nlocal; ++i) {
    if (!parts.map.has_element(atom.type[i]) || (atom.mask[i] & parts.group_bits) == 0) continue;
    energy += lone[parts.map.element_of_type()[atom.type[i]]];
  }
  return sum_over_ranks(lmp, energy) * parts.scale * kcal_in_units(*lmp);
}

}  // namespace ani::glue
