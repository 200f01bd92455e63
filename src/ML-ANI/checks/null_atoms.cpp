#include "checks/null_atoms.h"

#include <vector>

#include "host/substyles.h"

namespace ani::glue {
namespace {

bool some_style_acts_on(LAMMPS* lmp, int type) {
  const std::vector<Substyle> styles = substyles(lmp);
  if (styles.size() == 1) return false;
  for (const Substyle& other : styles) {
    for (int partner = 1; partner <= lmp->atom->ntypes; ++partner) {
      if (other.name != "zero" && has_type_pair(lmp, other.style, type, partner)) return true;
    }
  }
  return false;
}

}  // namespace

std::string bond_to_null_atom(const ModelAtoms& atoms) {
  std::string fault;
  for (int i = 0; fault.empty() && i < atoms.all().nlocal; ++i) {
    if (!atoms.has(i)) continue;
    atoms.for_each_special(i, [&](LAMMPS_NS::tagint id, int bonds) {
      const int j = bonds == 1 ? atoms.lmp->atom->map(id) : -1;
      if (j < 0 || !atoms.map.is_null(atoms.all().type[j])) return;
      fault =
          "a bond joins " + atoms.name(i) + " to " + atoms.name(j) +
          ", whose type is NULL, so the model sees that bond as broken. Give the model whole molecules, or "
          "use fix ani/mm, which caps such bonds";
    });
  }
  return fault;
}

std::string null_atom_without_style(const ModelAtoms& atoms) {
  std::vector<bool> is_forgotten(atoms.all().ntypes + 1);
  for (int type = 1; type <= atoms.all().ntypes; ++type) {
    is_forgotten[type] = atoms.map.is_null(type) && !some_style_acts_on(atoms.lmp, type);
  }
  for (int i = 0; i < atoms.all().nlocal; ++i) {
    if (!is_forgotten[atoms.all().type[i]]) continue;
    return atoms.name(i) +
           " is NULL in pair_coeff and no other pair style acts on it, so atoms of its type feel no pair "
           "force. "
           "Give the type an element, or another style under pair_style hybrid";
  }
  return "";
}

}  // namespace ani::glue
