// Sums across the lanes of vectors.
#pragma once

#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
ANI_INLINE Real sum(const Pack<Real>& pack) {
  return hn::GetLane(hn::SumOfLanes(Tag<Real>(), pack.raw[0]));
}

// The sums of adjacent lanes: those of `a`, then those of `b`.
template <class Real>
ANI_INLINE Pack<Real> pair_sums(const Pack<Real>& a, const Pack<Real>& b) {
#if HWY_TARGET == HWY_SCALAR
  return a + b;  // never called: one lane has no pairs
#else
  const Tag<Real> tag;
  return Pack<Real>(hn::Add(hn::ConcatEven(tag, b.raw[0], a.raw[0]), hn::ConcatOdd(tag, b.raw[0], a.raw[0])));
#endif
}

// Folds N vectors into one, in which each has lanes / N partial sums, side by side.
template <class Real, int N>
ANI_INLINE Pack<Real> fold(const Pack<Real, N>& pack) {
  if constexpr (N == 1) {
    return pack;
  } else {
    return fold(
        each<Real, N / 2>([&](int n) ANI_LAMBDA { return pair_sums(pack[2 * n], pack[2 * n + 1]).raw[0]; }));
  }
}

// Lane n is the sum of vector n. That takes three operations a vector, far fewer than sum() does.
template <class Real>
ANI_INLINE Pack<Real> sums(const Pack<Real, lanes<Real>>& pack) {
  return fold(pack);
}

// Writes the sums of four vectors, and up to a vector's length of other values after them.
template <class Real>
ANI_INLINE void store_four_sums(const Pack<Real, 4>& pack, Real* target) {
  if constexpr (lanes<Real> < 4) {
    for (int n = 0; n < 4; ++n) target[n] = sum(pack[n]);
  } else {
    Pack<Real> folded = fold(pack);
    if constexpr (lanes<Real> >= 8) folded = pair_sums(folded, folded);
    if constexpr (lanes<Real> >= 16) folded = pair_sums(folded, folded);
    store(folded, target);
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
