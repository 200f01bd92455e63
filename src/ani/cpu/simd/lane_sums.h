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

// Folds N vectors into one, in which each has lanes / N partial sums, side by side. That takes three
// operations a vector, far fewer than sum() does.
template <class Real, int N>
ANI_INLINE Pack<Real> fold(const Pack<Real, N>& pack) {
  if constexpr (N == 1) {
    return pack;
  } else {
    return fold(each<Real, N / 2>([&](int n) ANI_LAMBDA { return pair_sums(pack[2 * n], pack[2 * n + 1]); }));
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
