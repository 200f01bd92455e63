// A structure's periodic images and neighbor list, which hold while its atoms stay near where they were.
#pragma once

#include <vector>

#include "ani/host_list.h"
#include "native/lattice.h"

namespace ani::python {

// A site is an atom, or an image of one, as an engine's ghost is. The atoms come first.
class SiteList {
 public:
  struct Row {
    const int *first, *last;
    const int* begin() const { return first; }
    const int* end() const { return last; }
  };

  // Throws ani::Error for a bad cell, or for far more neighbours than any matter has.
  SiteList(const std::vector<Vector>& positions, const Cell& cell, double cutoff);

  // Whether it still has every pair within the cutoff.
  bool holds(const std::vector<Vector>& positions, const Cell& cell, double cutoff) const;

  int site_count() const { return static_cast<int>(owners_.size()); }
  int owner(int site) const { return owners_[site]; }
  Vector position(const std::vector<Vector>& positions, int site) const {
    return positions[owners_[site]] + shifts_[site];
  }
  Row neighbors(int atom) const {
    const NeighborList list = list_.view();
    return {list.rows[atom], list.rows[atom] + list.counts[atom]};
  }

 private:
  void add_sites(const Lattice& lattice);
  void find_neighbors();

  std::vector<Vector> built_at_;
  Cell cell_;
  double reach_;                // the cutoff and a skin
  std::vector<int> owners_;     // [site]
  std::vector<Vector> shifts_;  // [site]: a lattice translation
  HostList list_;
};

}  // namespace ani::python
