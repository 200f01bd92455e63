#include "region/region.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#include "ani/error.h"
#include "atom.h"
#include "comm.h"
#include "force.h"
#include "group.h"
#include "lammps.h"

namespace ani::region {
namespace {

using LAMMPS_NS::Atom;
using LAMMPS_NS::tagint;

// Every rank's records, in order of rank.
template <class Record>
std::vector<Record> gather_all(LAMMPS* lmp, std::vector<Record> own) {
  int bytes = static_cast<int>(own.size() * sizeof(Record));
  std::vector<int> counts(lmp->comm->nprocs), starts(counts.size() + 1);
  MPI_Allgather(&bytes, 1, MPI_INT, counts.data(), 1, MPI_INT, lmp->world);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<Record> all(starts.back() / sizeof(Record));
  MPI_Allgatherv(own.data(), bytes, MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE, lmp->world);
  return all;
}

// Where LAMMPS keeps one kind of term. All the arrays are [atom][slot].
struct TermStore {
  std::vector<Term> Region::*terms;
  const int* counts;  // [atom]; null if the atom style has none
  int** types;
  std::vector<tagint**> ids;  // of each of the term's atoms; a bond's first is the atom that stores it
};

struct NamedTerm {
  std::array<tagint, 4> ids;  // padded with the first
  int type;

  bool operator<(const NamedTerm& other) const {
    return std::tie(ids, type) < std::tie(other.ids, other.type);
  }
};

std::vector<TermStore> term_stores(const Atom& a) {
  return {{&Region::bonds, a.num_bond, a.bond_type, {nullptr, a.bond_atom}},
          {&Region::angles, a.num_angle, a.angle_type, {a.angle_atom1, a.angle_atom2, a.angle_atom3}},
          {&Region::dihedrals,
           a.num_dihedral,
           a.dihedral_type,
           {a.dihedral_atom1, a.dihedral_atom2, a.dihedral_atom3, a.dihedral_atom4}},
          {&Region::impropers,
           a.num_improper,
           a.improper_type,
           {a.improper_atom1, a.improper_atom2, a.improper_atom3, a.improper_atom4}}};
}

std::vector<NamedTerm> gather_terms(LAMMPS* lmp, const TermStore& store, const std::set<tagint>& inside) {
  const Atom& atom = *lmp->atom;
  const auto is_inside = [&](tagint id) { return inside.count(id) > 0; };
  std::vector<NamedTerm> own;
  for (int i = 0; store.counts != nullptr && i < atom.nlocal; ++i) {
    for (int slot = 0; slot < store.counts[i]; ++slot) {
      NamedTerm term{{}, store.types[i][slot]};
      term.ids.fill(store.ids[0] != nullptr ? store.ids[0][i][slot] : atom.tag[i]);
      for (std::size_t place = 1; place < store.ids.size(); ++place)
        term.ids[place] = store.ids[place][i][slot];
      // With newton_bond off, each of a term's atoms stores it.
      const tagint keeper = store.ids.size() == 2 ? std::min(term.ids[0], term.ids[1]) : term.ids[1];
      if (term.type == 0 || (lmp->force->newton_bond == 0 && atom.tag[i] != keeper)) continue;
      if (std::any_of(term.ids.begin(), term.ids.end(), is_inside)) own.push_back(term);
    }
  }
  std::vector<NamedTerm> all = gather_all(lmp, own);
  std::sort(all.begin(), all.end());
  return all;
}

// Fills in the sites and their relatives, given each one's place.
void gather_sites(LAMMPS* lmp, const std::unordered_map<tagint, int>& site_of, Region& region) {
  const Atom& atom = *lmp->atom;
  const bool has_bonds = atom.molecular == Atom::MOLECULAR;
  std::vector<Site> sites;
  std::vector<std::array<int, 3>> relations;  // site, relative, bonds away
  for (int i = 0; i < atom.nlocal; ++i) {
    const auto own = site_of.find(atom.tag[i]);
    if (own == site_of.end()) continue;
    sites.push_back({atom.tag[i], atom.molecule_flag != 0 ? atom.molecule[i] : 0, atom.type[i], atom.mask[i],
                     has_bonds ? atom.nspecial[i][0] : 0,
                     atom.rmass_flag != 0 ? atom.rmass[i] : atom.mass[atom.type[i]],
                     atom.q_flag != 0 ? atom.q[i] : 0});
    for (int away = 1, slot = 0; has_bonds && away <= 3; ++away) {
      for (; slot < atom.nspecial[i][away - 1]; ++slot) {
        const auto other = site_of.find(atom.special[i][slot]);
        if (other != site_of.end()) relations.push_back({own->second, other->second, away});
      }
    }
  }
  sites = gather_all(lmp, sites);
  if (sites.size() != site_of.size()) {
    throw Error(
        "a bonded term of the region names an atom that no longer exists. Delete atoms with 'bond yes'");
  }
  region.sites.resize(sites.size());
  region.relatives.resize(sites.size());
  for (const Site& site : sites) region.sites[site_of.at(site.id)] = site;
  for (const auto& [site, other, away] : gather_all(lmp, relations))
    region.relatives[site].push_back({other, away});
}

}  // namespace

bool Region::contains_id(tagint id) const {
  return std::any_of(sites.begin(), sites.begin() + size, [&](const Site& site) { return site.id == id; });
}

bool Region::are_bonded(int first, int second) const {
  return std::any_of(relatives[first].begin(), relatives[first].end(),
                     [&](const Relative& other) { return other.site == second && other.bonds_away == 1; });
}

bool Region::meets_group(int groupbit, int count) const {
  return std::any_of(sites.begin(), sites.begin() + count,
                     [&](const Site& site) { return (site.mask & groupbit) != 0; });
}

void require_usable_group(LAMMPS* lmp, int group) {
  if (lmp->atom->molecular == Atom::TEMPLATE) {
    throw Error("atom_style template is not supported. Use atom_style full");
  }
  if (lmp->atom->map_style == Atom::MAP_NONE) {
    throw Error("the region is found by atom ID. Put 'atom_modify map yes' before the box is defined");
  }
  const std::string name = lmp->group->names[group];
  const LAMMPS_NS::bigint count = lmp->group->count(group);
  if (count == 0) throw Error("group " + name + " has no atoms");
  if (count > most_atoms) {
    throw Error("group " + name + " has " + std::to_string(count) + " atoms, and the limit is " +
                std::to_string(most_atoms) +
                ". Choose a smaller region, or use pair_style ani for all atoms");
  }
}

Region gather_region(LAMMPS* lmp, int group) {
  require_usable_group(lmp, group);
  const Atom& atom = *lmp->atom;
  std::vector<tagint> ids;
  for (int i = 0; i < atom.nlocal; ++i) {
    if ((atom.mask[i] & lmp->group->bitmask[group]) != 0) ids.push_back(atom.tag[i]);
  }
  ids = gather_all(lmp, ids);
  const std::set<tagint> inside(ids.begin(), ids.end());

  std::unordered_map<tagint, int> site_of;
  const auto site = [&](tagint id) { return site_of.emplace(id, site_of.size()).first->second; };
  for (const tagint id : inside) site(id);

  Region region;
  region.size = static_cast<int>(inside.size());
  for (const TermStore& store : term_stores(atom)) {
    for (const auto& [atoms, type] : gather_terms(lmp, store, inside)) {
      (region.*store.terms)
          .push_back({type, {site(atoms[0]), site(atoms[1]), site(atoms[2]), site(atoms[3])}});
    }
  }
  gather_sites(lmp, site_of, region);
  return region;
}

}  // namespace ani::region
