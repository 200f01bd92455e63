// Per-atom fixed-point sums that many threads add to, with no array of all atoms per thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ani/cpu/aligned_array.h"

namespace ani::cpu {

// Where each output lies in an atom's row of sums. The forces come first.
struct SumsLayout {
  int atom_virials = 0;
  int centroid_virials = 0;
  int width = 0;
};

// One thread's way to the shared rows. A lone thread writes to them directly. One of several keeps a
// write-back cache, so that an atomic addition is paid per atom and not per edge.
class SumsWriter {
 public:
  void open(std::uint64_t* shared_rows, int width, bool is_alone);

  // Valid until the next call.
  std::uint64_t* row(int atom) {
    if (is_alone_) return shared_rows_ + static_cast<std::ptrdiff_t>(atom) * width_;
    const int slot = atom & (slots - 1);
    if (atom_in_slot_[slot] != atom) replace(slot, atom);
    return &cached_rows_[static_cast<std::ptrdiff_t>(slot) * width_];
  }

  void flush();

 private:
  static constexpr int slots = 1 << 14;
  static constexpr int empty = -1;

  void replace(int slot, int atom);

  std::uint64_t* shared_rows_ = nullptr;
  int width_ = 0;
  bool is_alone_ = true;
  std::vector<int> atom_in_slot_;
  std::vector<int> used_slots_;
  AlignedArray<std::uint64_t> cached_rows_;  // [slot][width], zero where empty
};

}  // namespace ani::cpu
