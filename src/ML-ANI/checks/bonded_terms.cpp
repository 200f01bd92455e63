#include "checks/bonded_terms.h"

#include <algorithm>

#include "angle_hybrid.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "force.h"
#include "host/private_access.h"
#include "improper_hybrid.h"
#include "neighbor.h"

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

struct Terms {
  std::string kind;
  int atom_count;
  int count;
  int** list;  // [term][its atoms, then its type]
};

template <class Hybrid, class Style>
std::string first_among(const ModelAtoms& atoms, const Terms& terms, Style* style, const char* style_name) {
  auto* hybrid = dynamic_cast<Hybrid*>(style);
  for (int index = 0; style != nullptr && index < terms.count; ++index) {
    const int* term = terms.list[index];
    if (!std::all_of(term, term + terms.atom_count, [&](int i) { return atoms.has(i); })) continue;
    const int substyle = hybrid != nullptr ? substyles(*hybrid)[term[terms.atom_count]] : 0;
    if (substyle < 0) continue;  // "none"
    const std::string name = hybrid != nullptr ? hybrid->keywords[substyle] : style_name;
    if (name == "zero") continue;
    Words names;
    for (int place = 0; place < terms.atom_count; ++place) names.push_back(atoms.name(term[place]));
    return "the " + name + " " + terms.kind + " of " + join(names, ", ") +
           " is counted twice, since the model already has that energy. Give such terms '" + terms.kind +
           "_style zero', or keep the force field whole and use fix ani/mm";
  }
  return "";
}

}  // namespace

std::string bonded_term_counted_twice(const ModelAtoms& atoms) {
  const Force& force = *atoms.lmp->force;
  const Neighbor& lists = *atoms.lmp->neighbor;
  for (const std::string& fault :
       {first_among<BondHybrid>(atoms, {"bond", 2, lists.nbondlist, lists.bondlist}, force.bond,
                                force.bond_style),
        first_among<AngleHybrid>(atoms, {"angle", 3, lists.nanglelist, lists.anglelist}, force.angle,
                                 force.angle_style),
        first_among<DihedralHybrid>(atoms, {"dihedral", 4, lists.ndihedrallist, lists.dihedrallist},
                                    force.dihedral, force.dihedral_style),
        first_among<ImproperHybrid>(atoms, {"improper", 4, lists.nimproperlist, lists.improperlist},
                                    force.improper, force.improper_style)}) {
    if (!fault.empty()) return fault;
  }
  return "";
}

}  // namespace ani::glue
