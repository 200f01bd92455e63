// ANI's mathematics, once for every engine.
//
// T is float, double, a dual number or a SIMD pack. It needs arithmetic, construction from a double,
// `>`, select, and sqrt, exp2, log2, sin, cos and erf. No term branches on a value of type T.
#pragma once

#include <cmath>

#include "ani/model.h"
#include "ani/portable.h"
#include "ani/vec3.h"

namespace ani {

using std::cos;
using std::erf;
using std::exp2;
using std::log2;
using std::sin;
using std::sqrt;

template <class T>
ANI_INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

template <class T>
ANI_INLINE T at_least(const T& x, const T& floor) {
  return select(x > floor, x, floor);
}

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double log2_e = 1.44269504088896340736;  // exp(x) = exp2(log2_e * x), the cheaper form

// These three are not in the ANI paper, but the published weights were trained with them.
inline constexpr double radial_factor = 0.25;
inline constexpr double angular_factor = 2;
inline constexpr double cosine_damping = 0.95;

// A function's value and its derivative with respect to the first argument.
template <class T>
struct Sloped {
  T value, slope;
};

template <class T>
ANI_INLINE Sloped<T> operator*(const Sloped<T>& a, const Sloped<T>& b) {
  return {a.value * b.value, a.slope * b.value + a.value * b.slope};
}

// Cutoff functions, for 0 <= r <= radius.

template <class T>
ANI_INLINE Sloped<T> cosine_cutoff(T r, double radius) {
  const T phase = T(pi / radius) * r;
  return {T(0.5) * cos(phase) + T(0.5), T(-0.5 * pi / radius) * sin(phase)};
}

template <class T>
ANI_INLINE Sloped<T> smooth_cutoff(T r, double radius) {
  const T x = T(1 / radius) * r;
  const T gap = T(1) - x * x;
  // Rounding can put r on the radius. The value has underflowed to zero long before this floor.
  const T inverse = T(1) / at_least(gap, T(1e-4));
  const T value = exp2(T(log2_e) * (T(1) - inverse));
  return {value, T(-2 / radius) * x * inverse * inverse * value};
}

// For any r >= 0: zero from the radius on.
template <class T>
ANI_INLINE Sloped<T> cutoff_function(T r, const Cutoff& cutoff) {
  const auto inside = T(cutoff.radius) > r;
  const T safe = select(inside, r, T(0));
  const Sloped<T> fc = cutoff.shape == CutoffShape::cosine ? cosine_cutoff(safe, cutoff.radius)
                                                           : smooth_cutoff(safe, cutoff.radius);
  return {select(inside, fc.value, T(0)), select(inside, fc.slope, T(0))};
}

// The same for a pair term, which may also end in a step.
template <class T>
ANI_INLINE Sloped<T> pair_cutoff(T r, const Cutoff& cutoff) {
  if (cutoff.shape != CutoffShape::none) return cutoff_function(r, cutoff);
  return {select(T(cutoff.radius) > r, T(1), T(0)), T(0)};
}

// Features. An edge adds    radial_factor * gaussian(r) * fc(r),
// and a pair of edges adds  angular_factor * section_term(cosine) * gaussian(mean r) * fc(r_j) * fc(r_k).

template <class T>
ANI_INLINE T gaussian_log_slope(T r, T shift, T eta) {
  return (T(-2) * eta) * (r - shift);
}

template <class T>
ANI_INLINE Sloped<T> gaussian(T r, T shift, T eta) {
  const T value = exp2((T(-log2_e) * eta) * (r - shift) * (r - shift));
  return {value, gaussian_log_slope(r, shift, eta) * value};
}

template <class T>
struct Angle {
  T cos, sin;
};

// theta = acos(cosine_damping * cosine), where cosine is the dot product of two edges' directions.
template <class T>
ANI_INLINE Angle<T> damped_angle(T cosine) {
  const T damped = T(cosine_damping) * cosine;
  return {damped, sqrt(T(1) - damped * damped)};
}

// (1 + cos(theta - section)) / 2, with its slope along the undamped cosine.
template <class T>
ANI_INLINE Sloped<T> section_base(const Angle<T>& theta, const Angle<T>& section) {
  const T half_cos = T(0.5) * section.cos;
  const T half_sin = T(0.5) * section.sin;
  return {T(0.5) + theta.cos * half_cos + theta.sin * half_sin,
          T(cosine_damping) * (half_cos - theta.cos / theta.sin * half_sin)};
}

// base^(zeta - 1): the costly part of section_term, for which an engine may have a quicker way.
template <class T>
ANI_INLINE T section_power(T base, T zeta) {
  return exp2((zeta - T(1)) * log2(at_least(base, T(1e-30))));
}

// base^zeta.
template <class T>
ANI_INLINE Sloped<T> section_term(const Sloped<T>& base, T power, T zeta) {
  return {power * base.value, zeta * power * base.slope};
}

template <class T>
ANI_INLINE Sloped<T> section_term(const Angle<T>& theta, const Angle<T>& section, T zeta) {
  const Sloped<T> base = section_base(theta, section);
  return section_term(base, section_power(base.value, zeta), zeta);
}

// An edge's gradient dE/dd, from dE/dr and the gradient with respect to its direction d / r.
template <class T>
ANI_INLINE Vec3<T> edge_gradient(const Vec3<T>& direction, T r, T by_distance, const Vec3<T>& by_direction) {
  const T inverse = T(1) / r;
  return (by_distance - inverse * dot(by_direction, direction)) * direction + inverse * by_direction;
}

// The centre's half of a pair's repulsion.
template <class T>
ANI_INLINE Sloped<T> half_repulsion(T r, const RepulsionPair& pair, const Cutoff& cutoff) {
  const T inverse = T(1) / r;
  const T exponent = T(pair.decay) * exp2(T(pair.power) * log2(r));
  const T value = T(0.5 * pair.strength) * inverse * exp2(T(-log2_e) * exponent);
  return Sloped<T>{value, (T(-1) - T(pair.power) * exponent) * inverse * value} * pair_cutoff(r, cutoff);
}

// Activations.

// CELU's slope follows from its output, so engines need not store it.
template <class T>
ANI_INLINE T celu_slope(T output, double alpha) {
  return select(output > T(0), T(1), T(1 / alpha) * output + T(1));
}

template <class T>
ANI_INLINE Sloped<T> celu(T x, double alpha) {
  const T value = select(x > T(0), x, T(alpha) * exp2(T(log2_e / alpha) * x) - T(alpha));
  return {value, celu_slope(value, alpha)};
}

template <class T>
ANI_INLINE Sloped<T> gelu(T x) {
  const T z = T(0.70710678118654752440) * x;
  const T distribution = T(0.5) + T(0.5) * erf(z);
  const T density = T(0.39894228040143267794) * exp2(T(-log2_e) * z * z);  // which erf on packs has too
  return {x * distribution, distribution + x * density};
}

template <class T>
ANI_INLINE Sloped<T> activate(T x, Activation activation, double celu_alpha) {
  return activation == Activation::celu ? celu(x, celu_alpha) : gelu(x);
}

}  // namespace ani
