// Which blocks of features a centre has, and how centres that have the same ones are brought together.
#pragma once

#include <cstdint>

#include "ani/gpu/team.h"
#include "ani/model.h"

namespace ani::gpu {

struct ElementSet {
  std::uint32_t bits;

  ANI_INLINE int size() const {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
  }
  ANI_INLINE bool has(int element) const { return (bits >> element & 1) != 0; }
  ANI_INLINE int index_of(int element) const { return ElementSet{bits & ((1U << element) - 1)}.size(); }
  ANI_INLINE bool is_empty() const { return bits == 0; }
  ANI_INLINE int first() const { return ElementSet{~bits & (bits - 1)}.size(); }
  ANI_INLINE ElementSet rest() const { return {bits & (bits - 1)}; }
  ANI_INLINE int operator[](int index) const {
    ElementSet later = *this;
    ANI_ROLLED
    for (; index > 0; --index) later = later.rest();
    return later.first();
  }
};

// A centre's edges are sorted into shells: the near ones, within the angular cutoff, by element, and then
// the far ones by element. A set of shells has a bit for each.
ANI_INLINE int shell_of(int element, bool near, int elements) { return near ? element : elements + element; }

// The blocks that a set of shells can fill, stored side by side in the model's order.
class BlockSet {
 public:
  ANI_INLINE BlockSet(const FeatureLayout& layout, Word shells)
      : near{static_cast<std::uint32_t>(shells & ((Word{1} << layout.elements) - 1))},
        all{near.bits | static_cast<std::uint32_t>(shells >> layout.elements)},
        radial_width_(layout.radial_width),
        pairs_{near.size(), 0, layout.angular_width} {}

  ElementSet near, all;

  ANI_INLINE int radial_size() const { return all.size() * radial_width_; }
  ANI_INLINE int size() const { return radial_size() + pairs_.size(); }
  ANI_INLINE int radial_offset(int element) const { return all.index_of(element) * radial_width_; }
  // For two indices into `near`.
  ANI_INLINE int angular_offset(int a, int b) const {
    return radial_size() + pairs_.offset(pairs_.angular_block(a, b));
  }

 private:
  int radial_width_;
  FeatureLayout pairs_;  // of the angular blocks alone
};

// Centres of one element are binned by their near elements, which decide the wide angular blocks, and by
// whether any other element lies further out. Beyond seven, elements share bits of the bin.
inline constexpr int bin_bits = 7;

ANI_INLINE int bins_per_element(int elements) { return 2 << smaller(elements, bin_bits); }

ANI_INLINE int bin_of(int element, const BlockSet& blocks, int elements) {
  std::uint32_t folded = 0;
  for (std::uint32_t rest = blocks.near.bits; rest != 0; rest >>= bin_bits) folded |= rest % (1U << bin_bits);
  const int others = blocks.all.bits != blocks.near.bits ? 1 : 0;
  return element * bins_per_element(elements) + 2 * static_cast<int>(folded) + others;
}

}  // namespace ani::gpu
