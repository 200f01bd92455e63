// From a centre's row of the neighbor list to its neighbours within the cutoff, sorted by element.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ani/cpu/simd/atom_packs.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/edges.h"

namespace ani::cpu::HWY_NAMESPACE {

// A centre's edges to one element. Those within the angular cutoff come first.
struct EdgeGroup {
  int element;
  int begin, near_end, end;
};

class NeighborFilter {
 public:
  explicit NeighborFilter(const Model& model)
      : cutoff_(model.cutoff()),
        angular_cutoff_(model.angular.cutoff.radius),
        elements_(model.element_count()) {}

  // Returns the neighbours' tags, with a pack of valid ones after them, and appends their groups.
  ANI_INLINE List<std::int64_t> find(const Step& step, int centre, std::vector<EdgeGroup>& groups) {
    const int listed = step.list.counts[centre];
    entries_.grow_to(listed + 2 * lanes<int>);
    kept_.grow_to(listed + 2 * width);
    sorted_.grow_to(listed + 2 * width);
    read_row(step.list, centre, listed);
    const int count = filter(step.atoms, centre, listed);
    sort(count, groups);
    return {sorted_.data(), count};
  }

  // Starts to fetch a row that find() will soon be asked for.
  ANI_INLINE static void prefetch(const NeighborList& list, int centre) {
    if (const int* row = contiguous_row(list, centre)) prefetch_array(row, list.counts[centre]);
  }

 private:
  static constexpr int width = lanes<double>;

  static constexpr std::int64_t far_bit = std::int64_t{1} << (Atom::element_shift - 1);

  ANI_INLINE static const int* contiguous_row(const NeighborList& list, int centre) {
    if (list.rows != nullptr) return list.rows[centre];
    return list.table.column_stride == 1 ? list.table.data + centre * list.table.row_stride : nullptr;
  }

  // Takes off the flag bits, and pads the row to whole packs with the centre itself.
  ANI_INLINE void read_row(const NeighborList& list, int centre, int listed) {
    const Tag<int> tag;
    int* entries = entries_.data();
    int slot = 0;
    if (const int* row = contiguous_row(list, centre); row != nullptr && listed >= lanes<int>) {
      const auto mask = hn::Set(tag, list.index_mask);
      const auto copy = [&](int at) ANI_LAMBDA {
        hn::StoreU(hn::And(hn::LoadU(tag, row + at), mask), tag, entries + at);
      };
      for (; slot + lanes<int> < listed; slot += lanes<int>) copy(slot);
      copy(listed - lanes<int>);
    } else {
      for (; slot < listed; ++slot) entries[slot] = list.neighbor(centre, slot);
    }
    hn::StoreU(hn::Set(tag, centre), tag, entries + listed);
  }

  // Keeps the tags of those within the cutoff, with far_bit on those beyond the angular one.
  HWY_NOINLINE int filter(const Atom* atoms, int centre, int listed) {
    const Vec3<Pack<double>> origin = location(atoms[centre]);
    const double cutoff = cutoff_, angular_cutoff = angular_cutoff_;
    const auto* entries = reinterpret_cast<const unsigned*>(entries_.data());
    std::int64_t* kept = kept_.data();
    const auto keep_pack = [&](std::ptrdiff_t slot, hn::Mask<Tags> is_listed) ANI_LAMBDA {
      const AtomPack neighbors =
          load_atoms([&](int lane) ANI_LAMBDA { return atoms + entries[slot + lane]; });
      const Vec3<Pack<double>> d = neighbors.position - origin;
      const auto is_beyond = [&](double radius) ANI_LAMBDA {
        return hn::RebindMask(Tags(), beyond(dot(d, d), radius).raw[0]);
      };
      const TagPack tags = hn::IfThenElse(is_beyond(angular_cutoff),
                                          hn::Or(neighbors.tags, hn::Set(Tags(), far_bit)), neighbors.tags);
      kept = append(tags, hn::AndNot(is_beyond(cutoff), is_listed), kept);
    };
    std::ptrdiff_t slot = 0;
    for (; slot + width < listed; slot += width) keep_pack(slot, hn::FirstN(Tags(), width));
    keep_pack(slot, hn::FirstN(Tags(), listed - slot));
    hn::StoreU(hn::Set(Tags(), -1), Tags(), kept);  // matches no element
    return static_cast<int>(kept - kept_.data());
  }

  HWY_NOINLINE void sort(int count, std::vector<EdgeGroup>& groups) {
    const std::int64_t* kept = kept_.data();
    std::int64_t* sorted = sorted_.data();
    std::int64_t* next = sorted;
    const auto append_all = [&](std::int64_t key) ANI_LAMBDA {
      for (int edge = 0; edge < count; edge += width) {
        const TagPack tags = hn::Load(Tags(), kept + edge);
        next = append(tags, hn::Eq(hn::And(tags, hn::Set(Tags(), -far_bit)), hn::Set(Tags(), key * far_bit)),
                      next);
      }
      return static_cast<int>(next - sorted);
    };
    const std::uint64_t present = elements_present(count);
    for (int element = 0; element < elements_; ++element) {
      if ((present >> (element % 64) & 1) == 0) continue;
      const EdgeGroup group{element, static_cast<int>(next - sorted), append_all(2 * element),
                            append_all(2 * element + 1)};
      if (group.end > group.begin) groups.push_back(group);
    }
    hn::StoreU(hn::Zero(Tags()), Tags(), sorted + count);
  }

  // A bit for each element, modulo 64, that may be among the neighbours.
  ANI_INLINE std::uint64_t elements_present(int count) const {
    const Tag<std::uint64_t> tag;
    auto bits = hn::Zero(tag);
    for (int edge = 0; edge < count; edge += width) {
      const auto elements =
          hn::ShiftRight<Atom::element_shift>(hn::BitCast(tag, hn::Load(Tags(), &kept_[edge])));
      bits = hn::Or(bits, hn::Shl(hn::Set(tag, 1), hn::And(elements, hn::Set(tag, 63))));
    }
    std::uint64_t of_lanes[width], present = 0;
    hn::StoreU(bits, tag, of_lanes);
    ANI_UNROLL
    for (int lane = 0; lane < width; ++lane) present |= of_lanes[lane];
    return present;
  }

  double cutoff_, angular_cutoff_;
  int elements_;
  AlignedArray<int> entries_;
  AlignedArray<std::int64_t> kept_, sorted_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
