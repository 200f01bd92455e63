// SIMD vectors with the operators that the terms are written in.
#pragma once

#include <hwy/highway.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "ani/portable.h"

// Arrays of packs stay in registers only if their loops are unrolled and their lambdas inlined.
#ifdef __SANITIZE_ADDRESS__
#define ANI_UNROLL  // instrumenting unrolled code takes minutes
#else
#define ANI_UNROLL _Pragma("GCC unroll 32")
#endif
#define ANI_LAMBDA __attribute__((always_inline)) HWY_ATTR

namespace ani::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Tag = hn::ScalableTag<Real>;

template <class Real>
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag<Real>()));

inline constexpr bool has_32_registers = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64;

constexpr int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

// N vectors that go through a formula in step, so that each operation has N - 1 others to overlap with.
template <class Real, int N = 1>
struct Pack {
  hn::Vec<Tag<Real>> raw[N];

  Pack() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  ANI_INLINE explicit Pack(Number value) : Pack(hn::Set(Tag<Real>(), static_cast<Real>(value))) {}
  ANI_INLINE explicit Pack(hn::Vec<Tag<Real>> vector) {
    ANI_UNROLL
    for (int n = 0; n < N; ++n) raw[n] = vector;
  }
  ANI_INLINE Pack<Real> operator[](int n) const { return Pack<Real>(raw[n]); }
};

template <class Real, int N = 1>
struct Mask {
  hn::Mask<Tag<Real>> raw[N];
};

// The pack whose n-th vector is part(n), which is a vector or a pack of one.
template <class Real, int N, class Part>
ANI_INLINE Pack<Real, N> each(Part part) {
  Pack<Real, N> pack;
  ANI_UNROLL
  for (int n = 0; n < N; ++n) pack.raw[n] = Pack<Real>(part(n)).raw[0];
  return pack;
}

// a a b b, from a b.
template <int Times, class Real, int N>
ANI_INLINE Pack<Real, Times * N> repeat(const Pack<Real, N>& pack) {
  return each<Real, Times * N>([&](int n) ANI_LAMBDA { return pack.raw[n / Times]; });
}

// a b a b, from a b.
template <int Times, class Real, int N>
ANI_INLINE Pack<Real, Times * N> cycle(const Pack<Real, N>& pack) {
  return each<Real, Times * N>([&](int n) ANI_LAMBDA { return pack.raw[n % N]; });
}

template <class Real, class... Rest>
ANI_INLINE Pack<Real, 1 + sizeof...(Rest)> join(const Pack<Real>& first, const Rest&... rest) {
  const Pack<Real> parts[] = {first, rest...};
  return each<Real, 1 + sizeof...(Rest)>([&](int n) ANI_LAMBDA { return parts[n]; });
}

template <int Count, class Real, int N>
ANI_INLINE Pack<Real, Count> slice(const Pack<Real, N>& pack, int first) {
  return each<Real, Count>([&](int n) ANI_LAMBDA { return pack.raw[first + n]; });
}

template <int N = 1, class Real>
ANI_INLINE Pack<Real, N> load(const Real* source) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::LoadU(Tag<Real>(), source + n * lanes<Real>); });
}

template <class Real, int N>
ANI_INLINE void store(const Pack<Real, N>& pack, Real* target) {
  ANI_UNROLL
  for (int n = 0; n < N; ++n) hn::StoreU(pack.raw[n], Tag<Real>(), target + n * lanes<Real>);
}

// The same for arrays of packs.

template <int N, class Real>
ANI_INLINE Pack<Real, N> load(const Pack<Real>* source) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return source[n]; });
}

template <class Real, int N>
ANI_INLINE void store(const Pack<Real, N>& pack, Pack<Real>* target) {
  ANI_UNROLL
  for (int n = 0; n < N; ++n) target[n] = pack[n];
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> operator+(const Pack<Real, N>& a, const Pack<Real, N>& b) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Add(a.raw[n], b.raw[n]); });
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> operator-(const Pack<Real, N>& a, const Pack<Real, N>& b) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Sub(a.raw[n], b.raw[n]); });
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> operator*(const Pack<Real, N>& a, const Pack<Real, N>& b) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Mul(a.raw[n], b.raw[n]); });
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> operator/(const Pack<Real, N>& a, const Pack<Real, N>& b) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Div(a.raw[n], b.raw[n]); });
}

template <class Real, int N>
ANI_INLINE void operator+=(Pack<Real, N>& a, const Pack<Real, N>& b) {
  a = a + b;
}

// The sum over n of a[n] * b[n].
template <class Real, int N>
ANI_INLINE Pack<Real> inner(const Pack<Real, N>& a, const Pack<Real, N>& b) {
  Pack<Real> total = a[0] * b[0];
  ANI_UNROLL
  for (int n = 1; n < N; ++n) total += a[n] * b[n];
  return total;
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> at_least(const Pack<Real, N>& x, const Pack<Real, N>& floor) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Max(x.raw[n], floor.raw[n]); });
}

// On Arm, GCC cannot make an empty mask to fill in: its implicit constructor lacks Highway's target.
template <class Real, int N, int... Index>
ANI_INLINE Mask<Real, N> is_greater(const Pack<Real, N>& a, const Pack<Real, N>& b,
                                    std::integer_sequence<int, Index...>) {
  return {{hn::Gt(a.raw[Index], b.raw[Index])...}};
}

template <class Real, int N>
ANI_INLINE Mask<Real, N> operator>(const Pack<Real, N>& a, const Pack<Real, N>& b) {
  return is_greater(a, b, std::make_integer_sequence<int, N>());
}

template <class Real>
ANI_INLINE Mask<Real> operator>=(const Pack<Real>& a, const Pack<Real>& b) {
  return {{hn::Ge(a.raw[0], b.raw[0])}};
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> select(const Mask<Real, N>& mask, const Pack<Real, N>& if_true,
                                const Pack<Real, N>& if_false) {
  return each<Real, N>(
      [&](int n) ANI_LAMBDA { return hn::IfThenElse(mask.raw[n], if_true.raw[n], if_false.raw[n]); });
}

// The first `count` lanes; all of them if there are fewer.
template <class Real>
ANI_INLINE Mask<Real> first_lanes(int count) {
  return {{hn::FirstN(Tag<Real>(), static_cast<size_t>(std::min(count, lanes<Real>)))}};
}

// Zeroes the other lanes, whatever they hold.
template <class Real>
ANI_INLINE Pack<Real> keep(const Mask<Real>& mask, const Pack<Real>& pack) {
  return Pack<Real>(hn::IfThenElseZero(mask.raw[0], pack.raw[0]));
}

}  // namespace ani::cpu::HWY_NAMESPACE
