#pragma once

#include <array>
#include <vector>

#include "ani/neighborhood.h"
#include "support/structure.h"

namespace ani::test {

// Copies of an orthogonal periodic cell, with ghosts and a list as LAMMPS would make them: atoms sorted by
// bin, then ghosts. It takes linear time, which Cluster does not.
class PeriodicList {
 public:
  PeriodicList(const Structure& cell, const std::array<int, 3>& copies, int elements, double list_cutoff);

  // Borrows from this list.
  Neighborhood neighborhood() const;

 private:
  std::vector<double> positions_;  // [atom][3]
  std::vector<int> types_, element_of_type_, centres_, counts_;
  std::vector<std::vector<int>> rows_;
  std::vector<const int*> row_starts_;
};

}  // namespace ani::test
