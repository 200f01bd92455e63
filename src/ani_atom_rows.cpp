#include "ani_atom_rows.h"

#include <algorithm>
#include <cmath>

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

void Spread::start(int owned_count, int width) {
  members_ = 0;
  means_.assign(static_cast<std::size_t>(owned_count) * width, 0);
  spreads_.assign(owned_count, 0);
}

void Spread::add_member(const AtomRows& rows, int threads) {
  ++members_;
  const int owned_count = static_cast<int>(spreads_.size());
#pragma omp parallel for num_threads(threads) if (owned_count > atoms_worth_threads)
  for (int atom = 0; atom < owned_count; ++atom) {
    for (int column = 0; column < rows.width(); ++column) {
      const double value = rows.row(atom)[column];
      double& mean = means_[static_cast<std::size_t>(atom) * rows.width() + column];
      const double deviation = value - mean;
      mean += deviation / members_;
      spreads_[atom] += deviation * (value - mean);
    }
  }
}

double* Spread::finish() {
  for (double& spread : spreads_) spread = std::sqrt(spread / members_);
  return spreads_.data();
}

}  // namespace ani::glue
