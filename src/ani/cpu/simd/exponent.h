// Three operations on a number's binary exponent, which AVX-512 has as instructions:
//
//   fraction(x) = x - floor(x)
//   times_power_of_two(value, x) = value * 2^floor(x), which underflows to zero but must not overflow
//   x = mantissa(x) * 2^exponent(x) for x > 0, with the mantissa in [1, 2)
#pragma once

#include <limits>

#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3

using Floats = hn::Vec<Tag<float>>;
using Doubles = hn::Vec<Tag<double>>;
inline constexpr int round_down = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;

ANI_INLINE Floats fraction(Floats x) { return {_mm512_reduce_ps(x.raw, round_down)}; }
ANI_INLINE Doubles fraction(Doubles x) { return {_mm512_reduce_pd(x.raw, round_down)}; }

ANI_INLINE Floats times_power_of_two(Floats value, Floats x) { return {_mm512_scalef_ps(value.raw, x.raw)}; }
ANI_INLINE Doubles times_power_of_two(Doubles value, Doubles x) {
  return {_mm512_scalef_pd(value.raw, x.raw)};
}

ANI_INLINE Floats mantissa(Floats x) {
  return {_mm512_getmant_ps(x.raw, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero)};
}
ANI_INLINE Doubles mantissa(Doubles x) {
  return {_mm512_getmant_pd(x.raw, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero)};
}

ANI_INLINE Floats exponent(Floats x) { return {_mm512_getexp_ps(x.raw)}; }
ANI_INLINE Doubles exponent(Doubles x) { return {_mm512_getexp_pd(x.raw)}; }

#else

template <class Vector>
struct Encoding {
  using Real = hn::TFromV<Vector>;
  static constexpr int mantissa_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr Real bias = std::numeric_limits<Real>::max_exponent - 1;
  // Adding this moves a small whole number into the lowest bits of the mantissa.
  static constexpr auto shifter = static_cast<Real>(1ULL << mantissa_bits);

  ANI_INLINE static Vector set(Real value) { return hn::Set(Tag<Real>(), value); }
  ANI_INLINE static auto bits(Vector x) { return hn::BitCast(hn::RebindToUnsigned<Tag<Real>>(), x); }
  template <class Bits>
  ANI_INLINE static Vector from_bits(Bits bits) {
    return hn::BitCast(Tag<Real>(), bits);
  }
};

template <class Vector>
ANI_INLINE Vector fraction(Vector x) {
  return hn::Sub(x, hn::Floor(x));
}

template <class Vector, class E = Encoding<Vector>>
ANI_INLINE Vector times_power_of_two(Vector value, Vector x) {
  const Vector biased = hn::Add(hn::Max(hn::Floor(x), E::set(-E::bias)), E::set(E::shifter + E::bias));
  return hn::Mul(value, E::from_bits(hn::ShiftLeft<E::mantissa_bits>(E::bits(biased))));
}

template <class Vector, class E = Encoding<Vector>>
ANI_INLINE Vector mantissa(Vector x) {
  const Vector exponent_bits = E::set(std::numeric_limits<typename E::Real>::infinity());
  return hn::Or(hn::AndNot(exponent_bits, x), E::set(1));
}

template <class Vector, class E = Encoding<Vector>>
ANI_INLINE Vector exponent(Vector x) {
  const Vector field = E::from_bits(hn::ShiftRight<E::mantissa_bits>(E::bits(x)));
  return hn::Sub(hn::Or(field, E::set(E::shifter)), E::set(E::shifter + E::bias));
}

#endif

}  // namespace ani::cpu::HWY_NAMESPACE
