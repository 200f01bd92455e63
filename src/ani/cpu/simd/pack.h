// A SIMD vector with the operators that the terms are written in.
#pragma once

#include <hwy/highway.h>

#include "ani/portable.h"

// Arrays of packs stay in registers only if their loops are unrolled.
#define ANI_UNROLL _Pragma("GCC unroll 32")

namespace ani::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Tag = hn::ScalableTag<Real>;

template <class Real>
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag<Real>()));

constexpr int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

template <class Real>
struct Pack {
  using Vector = hn::Vec<Tag<Real>>;
  Vector raw;

  Pack() = default;  // as for a number, Pack{} is zero
  ANI_INLINE Pack(Vector vector) : raw(vector) {}
  ANI_INLINE explicit Pack(float value) : raw(hn::Set(Tag<Real>(), static_cast<Real>(value))) {}
  ANI_INLINE explicit Pack(double value) : raw(hn::Set(Tag<Real>(), static_cast<Real>(value))) {}
  ANI_INLINE explicit Pack(int value) : Pack(static_cast<Real>(value)) {}
};

template <class Real>
struct Mask {
  hn::Mask<Tag<Real>> raw;
};

template <class Real>
ANI_INLINE Pack<Real> load(const Real* source) {
  return hn::LoadU(Tag<Real>(), source);
}

template <class Real>
ANI_INLINE void store(Pack<Real> pack, Real* target) {
  hn::StoreU(pack.raw, Tag<Real>(), target);
}

template <class Real>
ANI_INLINE Pack<Real> operator+(Pack<Real> a, Pack<Real> b) {
  return hn::Add(a.raw, b.raw);
}

template <class Real>
ANI_INLINE Pack<Real> operator-(Pack<Real> a, Pack<Real> b) {
  return hn::Sub(a.raw, b.raw);
}

template <class Real>
ANI_INLINE Pack<Real> operator*(Pack<Real> a, Pack<Real> b) {
  return hn::Mul(a.raw, b.raw);
}

template <class Real>
ANI_INLINE Pack<Real> operator/(Pack<Real> a, Pack<Real> b) {
  return hn::Div(a.raw, b.raw);
}

template <class Real>
ANI_INLINE void operator+=(Pack<Real>& a, Pack<Real> b) {
  a = a + b;
}

template <class Real>
ANI_INLINE void add_to(Real* target, Pack<Real> pack) {
  store(load(target) + pack, target);
}

template <class Real>
ANI_INLINE Mask<Real> operator>(Pack<Real> a, Pack<Real> b) {
  return {hn::Gt(a.raw, b.raw)};
}

// The first `count` lanes; all of them if there are fewer.
template <class Real>
ANI_INLINE Mask<Real> first_lanes(int count) {
  return {hn::FirstN(Tag<Real>(), static_cast<size_t>(count < lanes<Real> ? count : lanes<Real>))};
}

template <class Real>
ANI_INLINE Pack<Real> select(Mask<Real> mask, Pack<Real> if_true, Pack<Real> if_false) {
  return hn::IfThenElse(mask.raw, if_true.raw, if_false.raw);
}

template <class Real>
ANI_INLINE Pack<Real> keep(Mask<Real> mask, Pack<Real> pack) {
  return hn::IfThenElseZero(mask.raw, pack.raw);
}

template <class Real>
ANI_INLINE bool all(Mask<Real> mask) {
  return hn::AllTrue(Tag<Real>(), mask.raw);
}

template <class Real>
ANI_INLINE Real sum(Pack<Real> pack) {
  return hn::GetLane(hn::SumOfLanes(Tag<Real>(), pack.raw));
}

// The sums of adjacent lanes: those of `a`, then those of `b`.
template <class Real>
ANI_INLINE Pack<Real> pair_sums(Pack<Real> a, Pack<Real> b) {
#if HWY_TARGET == HWY_SCALAR
  return a + b;  // never called: one lane has no pairs
#else
  return hn::Add(hn::ConcatEven(Tag<Real>(), b.raw, a.raw), hn::ConcatOdd(Tag<Real>(), b.raw, a.raw));
#endif
}

// Folds Count packs into one, in which each has lanes / Count partial sums, side by side.
template <int Count, class Real>
ANI_INLINE Pack<Real> fold(const Pack<Real>* packs) {
  if constexpr (Count == 1) {
    return packs[0];
  } else {
    return pair_sums(fold<Count / 2>(packs), fold<Count / 2>(packs + Count / 2));
  }
}

// Lane i is the sum of packs[i]. That takes three operations a pack, far fewer than sum() does.
template <class Real>
ANI_INLINE Pack<Real> sums(const Pack<Real>* packs) {
  return fold<lanes<Real>>(packs);
}

// Writes the sums of four packs, and up to a pack's length of other values after them.
template <class Real>
ANI_INLINE void store_four_sums(const Pack<Real> (&packs)[4], Real* target) {
  if constexpr (lanes<Real> < 4) {
    for (int index = 0; index < 4; ++index) target[index] = sum(packs[index]);
  } else {
    Pack<Real> folded = fold<4>(packs);
    if constexpr (lanes<Real> >= 8) folded = pair_sums(folded, folded);
    if constexpr (lanes<Real> >= 16) folded = pair_sums(folded, folded);
    store(folded, target);
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
