// Highway 1.0's Compress copies its table to the stack on every call under GCC, so x86 has its own.
#pragma once

#include <array>
#include <cstdint>

#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

using Integers = hn::Vec<Tag<int>>;

#if HWY_TARGET == HWY_AVX2
// [mask][lane]: where each lane of the result comes from.
inline constexpr auto compress_order = [] {
  std::array<std::array<std::uint8_t, 8>, 256> order{};
  for (int mask = 0; mask < 256; ++mask) {
    for (int lane = 0, kept = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1) != 0) order[mask][kept++] = lane;
    }
  }
  return order;
}();
#endif

// Stores a whole vector that starts with the chosen lanes.
ANI_INLINE void store_chosen(Integers values, hn::Mask<Tag<int>> chosen, int* target) {
#if HWY_TARGET == HWY_AVX3
  const Integers packed{_mm512_mask_compress_epi32(values.raw, chosen.raw, values.raw)};
#elif HWY_TARGET == HWY_AVX2
  const unsigned mask = _mm256_movemask_ps(_mm256_castsi256_ps(chosen.raw));
  const Integers order =
      hn::PromoteTo(Tag<int>(), hn::LoadU(hn::Rebind<std::uint8_t, Tag<int>>(), compress_order[mask].data()));
  const Integers packed{_mm256_permutevar8x32_epi32(values.raw, order.raw)};
#else
  const Integers packed = hn::Compress(values, chosen);
#endif
  hn::StoreU(packed, Tag<int>(), target);
}

}  // namespace ani::cpu::HWY_NAMESPACE
