// A full neighbor list in the host's memory, which threads make together. It does not depend on their number.
#pragma once

#include <cstddef>
#include <vector>

#include "ani/neighborhood.h"

namespace ani {

class HostList {
 public:
  // For each owned atom, all the atoms within `reach`. It reads only the counts and the positions. Throws
  // ani::Error if a position is not finite, or the atoms are far denser than any matter.
  void search(const Neighborhood& atoms, double reach, int threads);

  // The entries of the atoms' own list that are within `reach`.
  void trim(const Neighborhood& atoms, double reach, int threads);

  NeighborList view() const { return {counts_.data(), rows_.data(), {}}; }
  const int* centres() const { return centres_.data(); }

  std::size_t memory_bytes() const;

 private:
  template <class FillRow>
  void fill(int atom_count, int threads, FillRow fill_row);

  std::vector<int> centres_;
  std::vector<int> counts_;                // [atom]
  std::vector<const int*> rows_;           // [atom]
  std::vector<std::vector<int>> entries_;  // [thread]
};

}  // namespace ani
