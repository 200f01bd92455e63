// Highway 1.0's Compress copies its table to the stack on every call under GCC, so x86 has its own.
#pragma once

#include <array>
#include <cstdint>

#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

using Tags = Tag<std::int64_t>;
using TagPack = hn::Vec<Tags>;

#if HWY_TARGET == HWY_AVX2
// [mask][32-bit lane]: where each lane of the result comes from.
alignas(32) inline constexpr auto compress_order = [] {
  std::array<std::array<int, 8>, 16> order{};
  for (int mask = 0; mask < 16; ++mask) {
    for (int lane = 0, kept = 0; lane < 8; ++lane) {
      if ((mask >> lane / 2 & 1) != 0) order[mask][kept++] = lane;
    }
  }
  return order;
}();
#endif

// Stores a whole pack that starts with the chosen lanes. Returns the place after the last of those.
ANI_INLINE std::int64_t* append(TagPack tags, hn::Mask<Tags> chosen, std::int64_t* target) {
#if HWY_TARGET == HWY_AVX3
  const TagPack packed{_mm512_mask_compress_epi64(tags.raw, chosen.raw, tags.raw)};
#elif HWY_TARGET == HWY_AVX2
  const int mask = _mm256_movemask_pd(_mm256_castsi256_pd(chosen.raw));
  const TagPack packed{
      _mm256_permutevar8x32_epi32(tags.raw, hn::Load(Tag<int>(), compress_order[mask].data()).raw)};
#else
  const TagPack packed = hn::Compress(tags, chosen);
#endif
  hn::StoreU(packed, Tags(), target);
  return target + hn::CountTrue(Tags(), chosen);
}

}  // namespace ani::cpu::HWY_NAMESPACE
