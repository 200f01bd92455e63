// Per-atom fixed-point sums that many threads add to, with no array of all atoms per thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ani/cpu/aligned_array.h"
#include "ani/memory.h"

namespace ani::cpu {

inline constexpr int force_columns = 4;  // with a zero, so that one vector adds a force

// Where each output lies in an atom's row of sums. The forces come first. In double precision the same
// columns follow again, for the second word of each FixedPoint.
struct SumsLayout {
  int atom_virials = 0;
  int centroid_virials = 0;
  int columns = 0;  // for each word
  int width = 0;
};

struct SumRows {
  std::uint64_t* data = nullptr;
  std::ptrdiff_t width = 0;

  std::uint64_t* operator[](int row) const { return data + row * width; }
};

// One thread's way to the shared rows. A lone thread writes to them directly. One of several keeps a
// write-back cache, so that an atomic addition is paid per atom and not per edge.
class SumsWriter {
 public:
  void open(SumRows shared, bool is_alone);
  void flush();
  std::size_t memory_bytes() const { return total_bytes(atom_in_slot_, used_slots_, cache_memory_); }

  // Valid until the next call.
  std::uint64_t* row(int atom) { return is_alone_ ? shared_[atom] : cached_row(atom); }

  // The two halves of row(), for a loop that chooses once.
  bool is_alone() const { return is_alone_; }
  SumRows shared() const { return shared_; }
  std::uint64_t* cached_row(int atom) {
    const int slot = atom & (slots - 1);
    if (__builtin_expect(atom_in_slot_[slot] != atom, false)) replace(slot, atom);
    return cached_[slot];
  }

 private:
  static constexpr int slots = 1 << 14;
  static constexpr int empty = -1;

  void replace(int slot, int atom);

  SumRows shared_;
  SumRows cached_;  // [slot], zero where empty
  bool is_alone_ = true;
  std::vector<int> atom_in_slot_;
  std::vector<int> used_slots_;
  AlignedArray<std::uint64_t> cache_memory_;
};

}  // namespace ani::cpu
