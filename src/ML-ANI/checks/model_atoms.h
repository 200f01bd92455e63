// This rank's view of the atoms that a model acts on, for the checks. Each check returns a fault, which is a
// message with the cause and the fix, or nothing.
#pragma once

#include <string>

#include "ani/setup/options.h"
#include "ani/vec3.h"
#include "atom.h"
#include "atom_vec.h"
#include "host/ranks.h"
#include "model/element_map.h"
#include "molecule.h"

namespace ani::glue {

struct ModelAtoms {
  LAMMPS_NS::LAMMPS* lmp;
  const ElementMap& map;
  int group_bits = ~0;

  const LAMMPS_NS::Atom& all() const { return *lmp->atom; }
  bool has(int i) const { return map.has_element(all().type[i]) && (all().mask[i] & group_bits) != 0; }
  double charge(int i) const { return all().q_flag != 0 ? all().q[i] : 0; }
  double squared_distance(int i, int j) const;
  std::string name(int i) const;  // as "atom 7 (H)"

  // Calls visit(partner's ID, bonds between them) for an owned atom's 1-2, 1-3 and 1-4 neighbours.
  template <class Visit>
  void for_each_special(int i, Visit&& visit) const;
};

// Adds the way round a fault that may be deliberate.
std::string or_allow(Allowance use, const std::string& fault);

template <class Visit>
void ModelAtoms::for_each_special(int i, Visit&& visit) const {
  const LAMMPS_NS::Atom& atom = all();
  const bool templates = atom.molecular == LAMMPS_NS::Atom::TEMPLATE;
  if (atom.molecular == LAMMPS_NS::Atom::ATOMIC || (templates && atom.molindex[i] < 0)) return;
  const LAMMPS_NS::Molecule* molecule = templates ? atom.avec->onemols[atom.molindex[i]] : nullptr;
  if (templates && molecule->special == nullptr) return;
  const int* ends = templates ? molecule->nspecial[atom.molatom[i]] : atom.nspecial[i];
  const LAMMPS_NS::tagint* ids = templates ? molecule->special[atom.molatom[i]] : atom.special[i];
  const LAMMPS_NS::tagint id_offset = templates ? atom.tag[i] - atom.molatom[i] - 1 : 0;
  for (int bonds = 1, slot = 0; bonds <= 3; ++bonds) {
    for (; slot < ends[bonds - 1]; ++slot) visit(ids[slot] + id_offset, bonds);
  }
}

}  // namespace ani::glue
