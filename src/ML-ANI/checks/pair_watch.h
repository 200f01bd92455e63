// Pairs of the model's atoms that are harmless at some distances and wrong at others. They are found when the
// neighbor list is built, and only their distances are tested on the steps between.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ani/neighborhood.h"
#include "checks/model_atoms.h"

namespace LAMMPS_NS {
class Pair;
}

namespace ani::glue {

struct AtomPair {
  int first, second;
  int bonds = 0;  // between them, if they are special neighbours
};

struct PairWatch {
  std::vector<AtomPair> pairs;
  std::function<std::string(const AtomPair&)> fault;  // at the pair's present distance
};

// What the searches look at. Getting the list may copy it from a device.
struct PairScene {
  ModelAtoms atoms;
  LAMMPS_NS::Pair* style;
  double cutoff;
  std::function<Neighborhood()> neighborhood;
};

// Each `may_` function says, alike on every rank, whether the search below it could find anything.

// Missing from the model's list.
bool may_hide_pairs(const PairScene& scene);
PairWatch hidden_pairs(const PairScene& scene);

// Reached by another pair style, or by kspace.
bool may_count_pairs_twice(const PairScene& scene);
PairWatch pairs_counted_twice(const PairScene& scene);

// Taken out of kspace by special_bonds, which does that only within the Coulomb cutoff.
bool may_exempt_pairs_from_kspace(const PairScene& scene);
PairWatch pairs_exempt_from_kspace(const PairScene& scene);

}  // namespace ani::glue
