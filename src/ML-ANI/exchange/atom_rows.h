// Per-atom results on their way from an engine into LAMMPS's arrays.
#pragma once

#include <cstddef>
#include <vector>

#include "ani/neighborhood.h"

namespace ani::glue {

// [atom][width], over owned atoms and ghosts.
class AtomRows {
 public:
  explicit AtomRows(int width) : width_(width) {}

  int width() const { return width_; }
  const double* row(int atom) const { return values_.data() + offset(atom); }
  std::size_t bytes() const { return values_.capacity() * sizeof(double); }

  // Room for an engine to fill.
  Strided<double> view(int atom_count);

  // `target` is [atom][width] too.
  void add_to(double* target, int atom_count, int threads) const;

  // The two halves of LAMMPS's reverse communication.
  int pack(int count, int first, double* buffer) const;
  void add_unpacked(int count, const int* atoms, const double* buffer);

 private:
  std::ptrdiff_t offset(int atom) const { return static_cast<std::ptrdiff_t>(atom) * width_; }

  int width_;
  std::vector<double> values_;
};

}  // namespace ani::glue
