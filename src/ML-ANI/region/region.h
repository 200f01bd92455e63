// A region's atoms and topology. Every rank holds the same copy, so it does not matter who owns an atom.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "lmptype.h"

namespace LAMMPS_NS {
class LAMMPS;
}

namespace ani::region {

using LAMMPS_NS::LAMMPS;

// Removing every pair takes a time that grows as the square of the atoms.
inline constexpr int most_atoms = 5000;

// An atom of the region, or one outside that shares a bonded term with it.
struct Site {
  LAMMPS_NS::tagint id, molecule;
  int type, mask;
  int bond_count;
  double mass, charge;
};

// A site that is one, two or three bonds away, by the lists of special_bonds.
struct Relative {
  int site;
  int bonds_away;
};

struct Term {
  int type;                  // negative while it is switched off, as by fix shake
  std::array<int, 4> sites;  // a bond uses two, and an angle three
};

struct Region {
  int size = 0;                                           // the first sites are the region's own atoms
  std::vector<Site> sites;                                // those in order of ID, and then the others
  std::vector<std::vector<Relative>> relatives;           // [site]
  std::vector<Term> bonds, angles, dihedrals, impropers;  // all with an atom in the region

  bool contains(int site) const { return site < size; }
  bool contains_id(LAMMPS_NS::tagint id) const;
  bool are_bonded(int first, int second) const;
  // Whether any of the first `count` sites is in that group.
  bool meets_group(int groupbit, int count) const;
  std::string id(int site) const { return std::to_string(sites[site].id); }
};

inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

// Every rank must call these. They throw ani::Error on all ranks.
void require_usable_group(LAMMPS* lmp, int group);
Region gather_region(LAMMPS* lmp, int group);

}  // namespace ani::region
