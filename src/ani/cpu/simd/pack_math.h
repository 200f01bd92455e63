// The functions that the terms call, on packs. They are a third the length of general-purpose ones, because
// each serves only the range that ANI needs. The polynomials are Chebyshev fits, from fit_polynomials.py.
#pragma once

#include <cstddef>
#include <type_traits>

#include "ani/cpu/simd/exponent.h"
#include "ani/terms.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real, int N, std::size_t Size>
ANI_INLINE Pack<Real, N> polynomial(const Pack<Real, N>& x, const double (&coefficients)[Size]) {
  // With little else to overlap, odd and even powers go as two chains of half the length.
  constexpr std::size_t chains = Size > 6 && N < 4 ? 2 : 1;
  const Pack<Real, N> step = chains == 2 ? x * x : x;
  Pack<Real, N> chain[chains];
  ANI_UNROLL
  for (std::size_t index = 0; index < Size; ++index) {
    const std::size_t power = Size - 1 - index;
    const Pack<Real, N> coefficient(coefficients[power]);
    chain[power % chains] = power + chains >= Size ? coefficient : chain[power % chains] * step + coefficient;
  }
  return chains == 2 ? chain[chains - 1] * x + chain[0] : chain[0];
}

template <class Real, int N, std::size_t Short, std::size_t Long>
ANI_INLINE Pack<Real, N> polynomial(const Pack<Real, N>& x, const double (&for_float)[Short],
                                    const double (&for_double)[Long]) {
  if constexpr (std::is_same_v<Real, float>) {
    return polynomial(x, for_float);
  } else {
    return polynomial(x, for_double);
  }
}

// AVX-512's divider is slow, but its estimates need only one Newton step for single precision.
template <class Real>
inline constexpr bool refines_estimates = HWY_TARGET == HWY_AVX3&& std::is_same_v<Real, float>;

// These two are for finite x > 0.

template <class Real, int N>
ANI_INLINE Pack<Real, N> reciprocal(const Pack<Real, N>& x) {
  using P = Pack<Real, N>;
  if constexpr (refines_estimates<Real>) {
    const P y = each<Real, N>([&](int n) ANI_LAMBDA { return hn::ApproximateReciprocal(x.raw[n]); });
    return y + y * (P(1) - x * y);
  } else {
    return P(1) / x;
  }
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> sqrt(const Pack<Real, N>& x) {
  using P = Pack<Real, N>;
  if constexpr (refines_estimates<Real>) {
    const P y = each<Real, N>([&](int n) ANI_LAMBDA { return hn::ApproximateReciprocalSqrt(x.raw[n]); });
    const P root = x * y;
    return root + P(0.5) * y * (x - root * root);
  } else {
    return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Sqrt(x.raw[n]); });
  }
}

template <class Real, int N>
ANI_INLINE Pack<Real, N> abs(const Pack<Real, N>& x) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return hn::Abs(x.raw[n]); });
}

// Underflows to zero. Where it should overflow, the result means nothing.
template <class Real, int N>
ANI_INLINE Pack<Real, N> exp2(const Pack<Real, N>& x) {
  static constexpr double for_float[] = {0.9999998984,  0.6931544897,   0.2401418182,
                                         0.05586033708, 8.949590423e-3, 1.893754058e-3};
  static constexpr double for_double[] = {1.0000000000000003,    0.69314718055987467,   0.24022650696192302,
                                          0.055504108620890588,  9.6181294578724044e-3, 1.3333541883640378e-3,
                                          1.5404000064108494e-4, 1.5244053443670242e-5, 1.3317928950463301e-6,
                                          9.4361947910147325e-8, 1.0002146970505927e-8};
  const auto rest = each<Real, N>([&](int n) ANI_LAMBDA { return fraction(x.raw[n]); });
  const Pack<Real, N> value = polynomial(rest, for_float, for_double);
  return each<Real, N>([&](int n) ANI_LAMBDA { return times_power_of_two(value.raw[n], x.raw[n]); });
}

// For finite x > 0.
template <class Real, int N>
ANI_INLINE Pack<Real, N> log2(const Pack<Real, N>& x) {
  static constexpr double for_float[] = {0.5849625007,  0.9617959854,   -0.3205984712,
                                         0.1425259284,  -0.07126680309, 0.03746649028,
                                         -0.0207900332, 0.01477057116,  -8.665699308e-3};
  static constexpr double for_double[] = {
      0.58496250072115618,    0.96179669392599119,   -0.32059889797533509,   0.14248839909641113,
      -0.071244199547702201,  0.037996906688471595,  -0.021109392625454268,  0.012062501657682833,
      -7.0364588721851633e-3, 4.1698992046757818e-3, -2.5019444830455637e-3, 1.5148458760410432e-3,
      -9.2570540114864704e-4, 5.7879580876263408e-4, -3.5843592638848185e-4, 1.8964024399996527e-4,
      -1.1823931061325449e-4, 1.409507550493508e-4,  -8.9001238357337504e-5};
  const auto whole = each<Real, N>([&](int n) ANI_LAMBDA { return exponent(x.raw[n]); });
  const auto rest = each<Real, N>([&](int n) ANI_LAMBDA { return mantissa(x.raw[n]); });
  return whole + polynomial(rest - Pack<Real, N>(1.5), for_float, for_double);
}

// For 0 <= x <= pi.
template <class Real, int N>
ANI_INLINE Pack<Real, N> cos(const Pack<Real, N>& x) {
  static constexpr double for_float[] = {0.9999999957, -0.1666665795, 8.333050171e-3, -1.980901741e-4,
                                         2.605107635e-6};
  static constexpr double for_double[] = {
      0.99999999999999989,   -0.16666666666666073,   8.3333333332827555e-3,  -1.9841269824861896e-4,
      2.7557316609073674e-6, -2.5051881946712588e-8, 1.6048168318165642e-10, -7.3743875038627574e-13};
  const Pack<Real, N> y = Pack<Real, N>(pi / 2) - x;
  return y * polynomial(y * y, for_float, for_double);
}

// For 0 <= x <= pi.
template <class Real, int N>
ANI_INLINE Pack<Real, N> sin(const Pack<Real, N>& x) {
  return cos(abs(Pack<Real, N>(pi / 2) - x));
}

// From erfc(x) = exp(-x^2) P(2 / (2 + x)), fitted up to x = 6, where erf is 1 to the last bit.
template <class Real, int N>
ANI_INLINE Pack<Real, N> erf(const Pack<Real, N>& x) {
  static constexpr double for_float[] = {0.3785374169,  1.125833992,    1.204675607,
                                         0.6256119521,  -0.08440391491, -0.2235207089,
                                         0.04655604003, 0.086600475,    -0.04346250609};
  static constexpr double for_double[] = {
      0.37853741692923972,   1.125833556302546,     1.2046762023430934,    0.62565318120244778,
      -0.084460754093710587, -0.22457061453151835,  0.048036097014939833,  0.096411303841140403,
      -0.058046863669835238, -0.029122889671968965, 0.051608488617524982,  -0.013721786750198194,
      -0.025651929218686233, 0.030155074272705011,  -5.997980416016358e-3, -0.020225425492380876,
      0.022061773667566022,  2.9545503265605239e-3, -0.014012978354572216};
  using P = Pack<Real, N>;
  const P t = P(2) / (P(2) + abs(x)) - P(0.625);
  const P complement = exp2(P(-log2_e) * x * x) * polynomial(t, for_float, for_double);
  return select(x > P(0), P(1) - complement, complement - P(1));
}

}  // namespace ani::cpu::HWY_NAMESPACE
