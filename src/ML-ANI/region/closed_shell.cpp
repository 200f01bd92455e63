#include "region/closed_shell.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "ani/formula.h"
#include "ani/periodic_table.h"

namespace ani::region {
namespace {

// A cut leaves a few tenths of a charge behind. An ion that it masks still shows by its electrons.
constexpr double ion_charge = 0.5, cut_ion_charge = 0.75;

struct Molecule {
  ElementCounts formula;
  int electrons = 0;  // when neutral
  double charge = 0;
  bool is_cut = false;

  void add(const std::string& symbol) {
    ++formula[symbol];
    electrons += atomic_number(symbol);
  }
};

// [atom]: the first atom of its molecule. Atoms with no bonds count as one, since their input says no more.
std::vector<int> first_atoms(const Region& region) {
  std::vector<int> first(region.size);
  std::iota(first.begin(), first.end(), 0);
  const auto root = [&](int atom) {
    while (first[atom] != atom) atom = first[atom] = first[first[atom]];
    return atom;
  };
  const auto unite = [&](int one, int other) {
    const int low = std::min(root(one), root(other)), high = std::max(root(one), root(other));
    first[high] = low;
  };
  for (const Term& bond : region.bonds) {
    if (region.contains(bond.sites[0]) && region.contains(bond.sites[1])) unite(bond.sites[0], bond.sites[1]);
  }
  for (int atom = 0, unbonded = -1; atom < region.size; ++atom) {
    if (region.sites[atom].bond_count > 0) continue;
    if (unbonded >= 0) unite(unbonded, atom);
    unbonded = atom;
  }
  for (int atom = 0; atom < region.size; ++atom) first[atom] = root(atom);
  return first;
}

}  // namespace

std::string find_ion_or_radical(const Region& region, const Words& symbols, const std::vector<Link>& links) {
  const std::vector<int> first = first_atoms(region);
  std::map<int, Molecule> molecules;
  for (int atom = 0; atom < region.size; ++atom) {
    molecules[first[atom]].add(symbols[atom]);
    molecules[first[atom]].charge += region.sites[atom].charge;
  }
  for (const Link& link : links) {
    molecules[first[link.inner]].add("H");
    molecules[first[link.inner]].is_cut = true;
  }
  for (const auto& [atom, molecule] : molecules) {
    const bool is_ion = std::abs(molecule.charge) > (molecule.is_cut ? cut_ion_charge : ion_charge);
    if (!is_ion && molecule.electrons % 2 == 0) continue;
    return "the region's " + hill_formula(molecule.formula) + ", which holds atom " + region.id(atom) +
           (is_ion ? ", is an ion: its charges sum to " + number_text(molecule.charge, 3)
                   : ", has an odd number of electrons, so it is a radical or an ion, or lacks a hydrogen") +
           ". ANI describes neutral, closed-shell molecules. Leave the charged or open-shell group outside "
           "the "
           "region";
  }
  return "";
}

}  // namespace ani::region
