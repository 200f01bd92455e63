#include "exchange/atom_rows.h"

#include <algorithm>

namespace ani::glue {
namespace {

constexpr int atoms_worth_threads = 4096;  // fewer are added sooner than a team wakes

}  // namespace

Strided<double> AtomRows::view(int atom_count) {
  if (static_cast<std::ptrdiff_t>(values_.size()) < offset(atom_count)) values_.resize(offset(atom_count));
  return {values_.data(), width_};
}

void AtomRows::add_to(double* target, int atom_count, int threads) const {
  const double* values = values_.data();
  const std::ptrdiff_t size = offset(atom_count);
#pragma omp parallel for simd num_threads(threads) if (parallel : atom_count > atoms_worth_threads)
  for (std::ptrdiff_t index = 0; index < size; ++index) target[index] += values[index];
}

int AtomRows::pack(int count, int first, double* buffer) const {
  if (count > 0) std::copy(row(first), row(first + count), buffer);
  return count * width_;
}

void AtomRows::add_unpacked(int count, const int* atoms, const double* buffer) {
  for (int index = 0; index < count; ++index) {
    double* sums = values_.data() + offset(atoms[index]);
    for (int column = 0; column < width_; ++column) sums[column] += *buffer++;
  }
}

}  // namespace ani::glue
