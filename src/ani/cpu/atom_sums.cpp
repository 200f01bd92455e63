#include "ani/cpu/atom_sums.h"

namespace ani::cpu {

void SumsWriter::open(SumRows shared, bool is_alone) {
  shared_ = shared;
  is_alone_ = is_alone;
  if (is_alone) return;
  atom_in_slot_.resize(slots, empty);
  used_slots_.reserve(slots);
  cache_memory_.grow_to(slots * shared.width);
  cached_ = {cache_memory_.data(), shared.width};
}

void SumsWriter::replace(int slot, int atom) {
  const int evicted = atom_in_slot_[slot];
  atom_in_slot_[slot] = atom;
  if (evicted == empty) {
    used_slots_.push_back(slot);
    return;
  }
  std::uint64_t* cached = cached_[slot];
  std::uint64_t* shared = shared_[evicted];
  for (int column = 0; column < shared_.width; ++column) {
    if (cached[column] == 0) continue;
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
