#include "ani/cpu/atom_sums.h"

namespace ani::cpu {

void SumsWriter::open(std::uint64_t* shared_rows, int width, bool is_alone) {
  shared_rows_ = shared_rows;
  width_ = width;
  is_alone_ = is_alone;
  if (is_alone) return;
  atom_in_slot_.resize(slots, empty);
  used_slots_.reserve(slots);
  cached_rows_.grow_to(static_cast<std::size_t>(slots) * width);
}

void SumsWriter::replace(int slot, int atom) {
  const int evicted = atom_in_slot_[slot];
  atom_in_slot_[slot] = atom;
  if (evicted == empty) {
    used_slots_.push_back(slot);
    return;
  }
  std::uint64_t* cached = &cached_rows_[static_cast<std::ptrdiff_t>(slot) * width_];
  std::uint64_t* shared = shared_rows_ + static_cast<std::ptrdiff_t>(evicted) * width_;
  for (int column = 0; column < width_; ++column) {
#pragma omp atomic
    shared[column] += cached[column];
    cached[column] = 0;
  }
}

void SumsWriter::flush() {
  for (const int slot : used_slots_) replace(slot, empty);
  used_slots_.clear();
}

}  // namespace ani::cpu
