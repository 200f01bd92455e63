#include "checks/bonded_terms.h"

#include <algorithm>
#include <array>
#include <vector>

#include "angle_hybrid.h"
#include "atom_vec.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "force.h"
#include "host/private_access.h"
#include "host/queries.h"
#include "improper_hybrid.h"
#include "molecule.h"

namespace ani::glue {
namespace {

using namespace LAMMPS_NS;

ANI_REACH_MEMBER(substyles_of_bonds, BondHybrid, map);
ANI_REACH_MEMBER(substyles_of_angles, AngleHybrid, map);
ANI_REACH_MEMBER(substyles_of_dihedrals, DihedralHybrid, map);
ANI_REACH_MEMBER(substyles_of_impropers, ImproperHybrid, map);

int* substyles(BondHybrid& hybrid) { return substyles_of_bonds(hybrid); }
int* substyles(AngleHybrid& hybrid) { return substyles_of_angles(hybrid); }
int* substyles(DihedralHybrid& hybrid) { return substyles_of_dihedrals(hybrid); }
int* substyles(ImproperHybrid& hybrid) { return substyles_of_impropers(hybrid); }

// The terms of one kind. They are read here, since a KOKKOS run may not keep LAMMPS's lists of them.
struct Terms {
  int* counts;                // [atom]
  int** types;                // [atom][term]; not positive if a constraint has switched it off
  std::vector<tagint**> ids;  // [place][atom][term]. A bond leaves out the atom that holds it
};

// `from` is LAMMPS's atoms, or a molecule's template.
template <class Source>
std::array<Terms, 4> terms_of(const Source& from) {
  return {{{from.num_bond, from.bond_type, {from.bond_atom}},
           {from.num_angle, from.angle_type, {from.angle_atom1, from.angle_atom2, from.angle_atom3}},
           {from.num_dihedral,
            from.dihedral_type,
            {from.dihedral_atom1, from.dihedral_atom2, from.dihedral_atom3, from.dihedral_atom4}},
           {from.num_improper,
            from.improper_type,
            {from.improper_atom1, from.improper_atom2, from.improper_atom3, from.improper_atom4}}}};
}

// The style of a type of term, or nothing if it gives no energy.
template <class Hybrid, class Style>
std::string active_style(Style* style, const char* style_name, int type) {
  auto* hybrid = dynamic_cast<Hybrid*>(style);
  const int substyle = hybrid != nullptr && type > 0 ? substyles(*hybrid)[type] : 0;
  if (style == nullptr || type <= 0 || substyle < 0) return "";
  const std::string name = plain_name(hybrid != nullptr ? hybrid->keywords[substyle] : style_name);
  return name == "zero" ? "" : name;
}

std::string active_style(const Force& force, int kind, int type) {
  if (kind == 0) return active_style<BondHybrid>(force.bond, force.bond_style, type);
  if (kind == 1) return active_style<AngleHybrid>(force.angle, force.angle_style, type);
  if (kind == 2) return active_style<DihedralHybrid>(force.dihedral, force.dihedral_style, type);
  return active_style<ImproperHybrid>(force.improper, force.improper_style, type);
}

// Atom i's terms are in `row`, and their IDs count from `first_id`.
std::string first_among(const ModelAtoms& atoms, int i, const std::array<Terms, 4>& kinds, int row,
                        tagint first_id) {
  static const Words kind_names{"bond", "angle", "dihedral", "improper"};
  for (int kind = 0; kind < 4; ++kind) {
    const Terms& terms = kinds[kind];
    for (int term = 0; terms.counts != nullptr && term < terms.counts[row]; ++term) {
      const std::string style = active_style(*atoms.lmp->force, kind, terms.types[row][term]);
      if (style.empty()) continue;
      std::vector<int> members(kind == 0 ? 1 : 0, i);
      for (tagint** ids : terms.ids) members.push_back(atoms.lmp->atom->map(first_id + ids[row][term]));
      if (!std::all_of(members.begin(), members.end(), [&](int j) { return j >= 0 && atoms.has(j); }))
        continue;
      Words names;
      for (const int j : members) names.push_back(atoms.name(j));
      return "the " + style + " " + kind_names[kind] + " of " + join(names, ", ") +
             " is counted twice, since the model already has that energy. Give such terms '" +
             kind_names[kind] + "_style zero' and '" + kind_names[kind] +
             "_coeff *', or keep the force field whole and use fix ani/mm";
    }
  }
  return "";
}

}  // namespace

std::string bonded_term_counted_twice(const ModelAtoms& atoms) {
  const Atom& atom = atoms.all();
  const std::array<Terms, 4> own = terms_of(atom);
  std::string fault;
  for (int i = 0; fault.empty() && i < atom.nlocal; ++i) {
    if (!atoms.has(i)) continue;
    if (atom.molecular != Atom::TEMPLATE) {
      fault = first_among(atoms, i, own, i, 0);
    } else if (atom.molindex[i] >= 0) {
      fault = first_among(atoms, i, terms_of(*atom.avec->onemols[atom.molindex[i]]), atom.molatom[i],
                          atom.tag[i] - atom.molatom[i] - 1);
    }
  }
  return fault;
}

}  // namespace ani::glue
