// From bonds to molecules, each of which is counted by one rank.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "species/components.h"
#include "species/track.h"

namespace ani::species {

// The atoms of one element that a molecule took from one molecule of the last window.
struct Part {
  Key molecule;  // the lowest key of its atoms
  Origin origin;
  int element;
  std::int64_t atoms, lowest_id;
};

struct Molecule {
  Key key;
  std::int64_t atoms, id;  // the ID is the lowest of its atoms'
};

struct Molecules {
  std::vector<Molecule> of_atom;  // [atom given to find_molecules]
  std::vector<Part> parts;        // of the molecules that this rank counts, sorted by molecule

  // This rank's counts, by formula.
  std::map<std::string, std::int64_t> species() const;
};

// Each atom comes as a part of its own, with its key in place of a molecule's. Every rank must call it.
Molecules find_molecules(MPI_Comm world, Key keys, std::vector<Part> atoms, std::vector<Link> bonds);

// Calls visit(first, end) for each run of items that have the same key.
template <class Item, class Visit>
void for_each_run(const std::vector<Item>& items, Key Item::*key, Visit visit) {
  for (auto first = items.begin(), end = first; first != items.end(); first = end) {
    while (end != items.end() && (*end).*key == (*first).*key) ++end;
    visit(first, end);
  }
}

}  // namespace ani::species
