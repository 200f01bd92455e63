// From a centre's row of the neighbor list to the neighbours that may be within the cutoff.
#pragma once

#include <cmath>
#include <limits>

#include "ani/cpu/simd/compress.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/quads.h"
#include "ani/edges.h"

namespace ani::cpu::HWY_NAMESPACE {

struct Neighbors {
  int count;
  const int* atoms;
  const int* kinds;         // twice the element, plus one beyond the angular cutoff; then a pack of -1
  bool may_have_collapsed;  // also if a position is not finite
};

// It works on positions in single precision, with each radius widened by their rounding. So it misses no
// edge, however far the atoms are from the origin, and the few extra ones get a cutoff function of zero.
class NeighborFilter {
 public:
  NeighborFilter(double cutoff, double angular_cutoff)
      : cutoff_(static_cast<float>(cutoff)), angular_cutoff_(static_cast<float>(angular_cutoff)) {}

  // Valid until the next call.
  ANI_INLINE Neighbors find(const Step& step, int centre) {
    const int listed = step.list.counts[centre];
    for (AlignedArray<int>* array : {&entries_, &atoms_, &kinds_}) array->grow_to(listed + 2 * width);
    read_row(step.list, centre, listed);
    return filter(step.rough_atoms, centre, listed);
  }

  // Starts to fetch a row that find() will soon be asked for.
  ANI_INLINE static void prefetch(const NeighborList& list, int centre) {
    if (const int* row = contiguous_row(list, centre)) prefetch_array(row, list.counts[centre]);
  }

  std::size_t memory_bytes() const { return total_bytes(entries_, atoms_, kinds_); }

 private:
  using P = Pack<float>;
  static constexpr int width = lanes<int>;

  ANI_INLINE static const int* contiguous_row(const NeighborList& list, int centre) {
    if (list.rows != nullptr) return list.rows[centre];
    return list.table.column_stride == 1 ? list.table.data + centre * list.table.row_stride : nullptr;
  }

  // Takes off the flag bits, and pads the row to whole packs with the centre itself.
  ANI_INLINE void read_row(const NeighborList& list, int centre, int listed) {
    const Tag<int> tag;
    int* entries = entries_.data();
    int slot = 0;
    if (const int* row = contiguous_row(list, centre); row != nullptr && listed >= width) {
      const auto mask = hn::Set(tag, list.index_mask);
      const auto copy = [&](int at) ANI_LAMBDA {
        hn::StoreU(hn::And(hn::LoadU(tag, row + at), mask), tag, entries + at);
      };
      for (; slot + width < listed; slot += width) copy(slot);
      copy(listed - width);
    } else {
      for (; slot < listed; ++slot) entries[slot] = list.neighbor(centre, slot);
    }
    hn::StoreU(hn::Set(tag, centre), tag, entries + listed);
  }

  HWY_NOINLINE Neighbors filter(const RoughAtom* rough, int centre, int listed) {
    const Tag<int> tag;
    const RoughAtom& own = rough[centre];
    const Vec3<P> origin{P(own.x), P(own.y), P(own.z)};
    const float rounding = 4 * std::numeric_limits<float>::epsilon() *
                           (std::abs(own.x) + std::abs(own.y) + std::abs(own.z) + cutoff_);
    const float cutoff = cutoff_ + rounding, angular_cutoff = angular_cutoff_ + rounding;
    const auto collapse = static_cast<float>(collapse_distance) + rounding;

    const int* entries = entries_.data();
    int *atoms = atoms_.data(), *kinds = kinds_.data();
    std::size_t count = 0;
    auto collapsed = hn::FirstN(tag, 0);
    const auto keep_pack = [&](std::ptrdiff_t slot, hn::Mask<Tag<int>> is_listed) ANI_LAMBDA {
      const Pack<float, 4> neighbors =
          load_quads<float>([&](int lane) ANI_LAMBDA { return &rough[entries[slot + lane]].x; });
      const Vec3<P> d = xyz(neighbors) - origin;
      const auto is_beyond = [&](float radius)
                                 ANI_LAMBDA { return hn::RebindMask(tag, beyond(dot(d, d), radius).raw[0]); };
      const Integers element = hn::BitCast(tag, neighbors.raw[3]);
      const Integers kind =
          hn::Sub(hn::Add(element, element), hn::VecFromMask(tag, is_beyond(angular_cutoff)));
      const auto is_kept = hn::AndNot(is_beyond(cutoff), is_listed);
      store_chosen(hn::Load(tag, entries + slot), is_kept, atoms + count);
      store_chosen(kind, is_kept, kinds + count);
      count += hn::CountTrue(tag, is_kept);
      collapsed = hn::Or(collapsed, hn::AndNot(is_beyond(collapse), is_listed));
    };
    std::ptrdiff_t slot = 0;
    for (; slot + width < listed; slot += width) keep_pack(slot, hn::FirstN(tag, width));
    keep_pack(slot, hn::FirstN(tag, listed - slot));
    hn::StoreU(hn::Set(tag, -1), tag, kinds + count);
    return {static_cast<int>(count), atoms, kinds, !hn::AllFalse(tag, collapsed)};
  }

  float cutoff_, angular_cutoff_;
  AlignedArray<int> entries_, atoms_, kinds_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
