#pragma once

#include <cstddef>
#include <vector>

#include "ani/neighborhood.h"

namespace ani {

// The entries of a host's list that a shorter cutoff needs.
class ShortList {
 public:
  // The atoms must be where they were when their list was built, and that list must have the same skin.
  void trim(const Neighborhood& atoms, double cutoff, double skin);
  void forget() { cutoff_ = 0; }

  // Lends itself, if it has been made.
  void attach_to(Neighborhood& atoms) const;

  std::size_t memory_bytes() const;

 private:
  double cutoff_ = 0;
  std::vector<int> counts_, entries_;
  std::vector<const int*> rows_;  // [atom]
};

}  // namespace ani
