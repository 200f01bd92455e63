// The functions that the terms call, on packs. They are a third the length of general-purpose ones, because
// each serves only the range that ANI needs. The polynomials are Chebyshev fits, good to a few roundings.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>

#include "ani/cpu/simd/pack.h"
#include "ani/terms.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real, std::size_t Size>
ANI_INLINE Pack<Real> polynomial(Pack<Real> x, const double (&coefficients)[Size]) {
  // A long one is split into odd and even powers, which halves the chain of dependent operations.
  constexpr std::size_t chains = Size > 6 ? 2 : 1;
  const Pack<Real> step = chains == 2 ? x * x : x;
  Pack<Real> chain[chains];
  ANI_UNROLL
  for (std::size_t index = 0; index < Size; ++index) {
    const std::size_t power = Size - 1 - index;
    const Pack<Real> coefficient(coefficients[power]);
    chain[power % chains] = power + chains >= Size ? coefficient : chain[power % chains] * step + coefficient;
  }
  return chains == 2 ? chain[chains - 1] * x + chain[0] : chain[0];
}

template <class Real, std::size_t Short, std::size_t Long>
ANI_INLINE Pack<Real> polynomial(Pack<Real> x, const double (&for_float)[Short],
                                 const double (&for_double)[Long]) {
  if constexpr (std::is_same_v<Real, float>) {
    return polynomial(x, for_float);
  } else {
    return polynomial(x, for_double);
  }
}

// Three primitives that AVX-512 has as instructions:
//   fraction(x) = x - floor(x),  times_power_of_two(value, x) = value * 2^floor(x),  and split(x) for x > 0.

template <class Real>
struct Split {
  Pack<Real> mantissa, exponent;  // the mantissa lies in [1, 2)
};

#if HWY_TARGET == HWY_AVX3

inline constexpr int round_down = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;

ANI_INLINE Pack<float> fraction(Pack<float> x) { return {{_mm512_reduce_ps(x.raw.raw, round_down)}}; }
ANI_INLINE Pack<double> fraction(Pack<double> x) { return {{_mm512_reduce_pd(x.raw.raw, round_down)}}; }

ANI_INLINE Pack<float> times_power_of_two(Pack<float> value, Pack<float> x) {
  return {{_mm512_scalef_ps(value.raw.raw, x.raw.raw)}};
}
ANI_INLINE Pack<double> times_power_of_two(Pack<double> value, Pack<double> x) {
  return {{_mm512_scalef_pd(value.raw.raw, x.raw.raw)}};
}

ANI_INLINE Split<float> split(Pack<float> x) {
  return {{{_mm512_getmant_ps(x.raw.raw, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero)}},
          {{_mm512_getexp_ps(x.raw.raw)}}};
}
ANI_INLINE Split<double> split(Pack<double> x) {
  return {{{_mm512_getmant_pd(x.raw.raw, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero)}},
          {{_mm512_getexp_pd(x.raw.raw)}}};
}

#else

template <class Real>
struct Encoding {
  static constexpr int mantissa_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr double bias = std::numeric_limits<Real>::max_exponent - 1;
  // Adding this moves a small whole number into the lowest bits of the mantissa.
  static constexpr double shifter = static_cast<double>(1ULL << mantissa_bits);
  using Bits = hn::RebindToUnsigned<Tag<Real> >;
};

template <class Real>
ANI_INLINE Pack<Real> fraction(Pack<Real> x) {
  return x - Pack<Real>(hn::Floor(x.raw));
}

template <class Real>
ANI_INLINE Pack<Real> times_power_of_two(Pack<Real> value, Pack<Real> x) {
  using E = Encoding<Real>;
  const Pack<Real> exponent = hn::Max(hn::Floor(x.raw), Pack<Real>(-E::bias).raw);
  const auto bits = hn::BitCast(typename E::Bits(), (exponent + Pack<Real>(E::shifter + E::bias)).raw);
  return value * Pack<Real>(hn::BitCast(Tag<Real>(), hn::ShiftLeft<E::mantissa_bits>(bits)));
}

template <class Real>
ANI_INLINE Split<Real> split(Pack<Real> x) {
  using E = Encoding<Real>;
  const auto field = hn::ShiftRight<E::mantissa_bits>(hn::BitCast(typename E::Bits(), x.raw));
  const Pack<Real> shifted = hn::Or(hn::BitCast(Tag<Real>(), field), Pack<Real>(E::shifter).raw);
  const Pack<Real> exponent_bits(std::numeric_limits<Real>::infinity());
  return {hn::Or(hn::AndNot(exponent_bits.raw, x.raw), Pack<Real>(1).raw),
          shifted - Pack<Real>(E::shifter + E::bias)};
}

#endif

template <class Real>
ANI_INLINE Pack<Real> sqrt(Pack<Real> x) {
  return hn::Sqrt(x.raw);
}

// Underflows to zero. Where it should overflow, the result means nothing.
template <class Real>
ANI_INLINE Pack<Real> exp2(Pack<Real> x) {
  static constexpr double for_float[] = {0.9999998984,  0.6931544897,   0.2401418182,
                                         0.05586033708, 8.949590423e-3, 1.893754058e-3};
  static constexpr double for_double[] = {1.0000000000000003,    0.69314718055987467,   0.24022650696192302,
                                          0.055504108620890588,  9.6181294578724044e-3, 1.3333541883640378e-3,
                                          1.5404000064108494e-4, 1.5244053443670242e-5, 1.3317928950463301e-6,
                                          9.4361947910147325e-8, 1.0002146970505927e-8};
  return times_power_of_two(polynomial(fraction(x), for_float, for_double), x);
}

// For finite x > 0.
template <class Real>
ANI_INLINE Pack<Real> log2(Pack<Real> x) {
  static constexpr double for_float[] = {0.5849625007,  0.9617959854,   -0.3205984712,
                                         0.1425259284,  -0.07126680309, 0.03746649028,
                                         -0.0207900332, 0.01477057116,  -8.665699308e-3};
  static constexpr double for_double[] = {
      0.58496250072115618,    0.96179669392599119,   -0.32059889797533509,   0.14248839909641113,
      -0.071244199547702201,  0.037996906688471595,  -0.021109392625454268,  0.012062501657682833,
      -7.0364588721851633e-3, 4.1698992046757818e-3, -2.5019444830455637e-3, 1.5148458760410432e-3,
      -9.2570540114864704e-4, 5.7879580876263408e-4, -3.5843592638848185e-4, 1.8964024399996527e-4,
      -1.1823931061325449e-4, 1.409507550493508e-4,  -8.9001238357337504e-5};
  const Split<Real> parts = split(x);
  return parts.exponent + polynomial(parts.mantissa - Pack<Real>(1.5), for_float, for_double);
}

// For 0 <= x <= pi.
template <class Real>
ANI_INLINE Pack<Real> cos(Pack<Real> x) {
  static constexpr double for_float[] = {0.9999999957, -0.1666665795, 8.333050171e-3, -1.980901741e-4,
                                         2.605107635e-6};
  static constexpr double for_double[] = {
      0.99999999999999989,   -0.16666666666666073,   8.3333333332827555e-3,  -1.9841269824861896e-4,
      2.7557316609073674e-6, -2.5051881946712588e-8, 1.6048168318165642e-10, -7.3743875038627574e-13};
  const Pack<Real> y = Pack<Real>(pi / 2) - x;
  return y * polynomial(y * y, for_float, for_double);
}

// For 0 <= x <= pi.
template <class Real>
ANI_INLINE Pack<Real> sin(Pack<Real> x) {
  return cos(Pack<Real>(hn::Abs((Pack<Real>(pi / 2) - x).raw)));
}

// From erfc(x) = exp(-x^2) P(2 / (2 + x)), fitted up to x = 6, where erf is 1 to the last bit.
template <class Real>
ANI_INLINE Pack<Real> erf(Pack<Real> x) {
  static constexpr double for_float[] = {0.3785374169,  1.125833992,    1.204675607,
                                         0.6256119521,  -0.08440391491, -0.2235207089,
                                         0.04655604003, 0.086600475,    -0.04346250609};
  static constexpr double for_double[] = {
      0.37853741692923972,   1.125833556302546,     1.2046762023430934,    0.62565318120244778,
      -0.084460754093710587, -0.22457061453151835,  0.048036097014939833,  0.096411303841140403,
      -0.058046863669835238, -0.029122889671968965, 0.051608488617524982,  -0.013721786750198194,
      -0.025651929218686233, 0.030155074272705011,  -5.997980416016358e-3, -0.020225425492380876,
      0.022061773667566022,  2.9545503265605239e-3, -0.014012978354572216};
  using P = Pack<Real>;
  const P t = P(2) / (P(2) + P(hn::Abs(x.raw))) - P(0.625);
  const P complement = exp2(P(-log2_e) * x * x) * polynomial(t, for_float, for_double);
  return hn::CopySign((P(1) - complement).raw, x.raw);
}

}  // namespace ani::cpu::HWY_NAMESPACE
