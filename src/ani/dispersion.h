// D3 dispersion, once for every engine. T is as in terms.h.
//
// An engine sums bond_count() over each centre's edges, which gives its coordination number, and has the
// ghosts' numbers filled in. Each atom's number gives its Blend. A second pass over the edges then sums the
// centre's energy and G, the slope of all energies along its number, and gives each edge the slope
//
//   EdgeDispersion::by_distance + G * bond_count().slope.
//
// Every centre thus answers for its own coordination number, and G needs no exchange.
#pragma once

#include "ani/terms.h"

namespace ani {

// How far two atoms count as bonded, from 1 to 0. It has no envelope, and so steps at the cutoff.
template <class T>
ANI_INLINE Sloped<T> bond_count(T r, double radii, double cutoff) {
  constexpr double steepness = 16;
  const T inverse = T(1) / r;
  const T odds = exp2(T(steepness * log2_e) - T(steepness * log2_e * radii) * inverse);
  const T count = select(T(cutoff) > r, T(1) / (T(1) + odds), T(0));
  return {count, T(-steepness * radii) * inverse * inverse * odds * count * count};
}

// An atom weights its element's references by Gaussians in its coordination number, and a pair's C6 is
//
//   (sum of g_a g_b C6_ab + 1e-35) / (sum of g_a g_b + 1e-35).
//
// Those sums underflow in single precision. So each atom's weights are normalised first, in double.
template <class T>
struct Blend {
  T remoteness;                // sqrt(1e-35) over the sum of its Gaussians
  T weights[most_references];  // zero past the element's references
};

template <class T>
ANI_INLINE Blend<T> blend_references(const DispersionElement& element, double coordination) {
  constexpr double log2_of_floor = -58.13374166052884;  // of sqrt(1e-35)
  constexpr double log2_of_remotest = 120;              // C6 is 1 there, whatever the other atom
  const auto exponent = [&](int reference) {
    const double gap = coordination - element.references[reference];
    return -4 * log2_e * gap * gap;
  };
  double highest = exponent(0), gaussians[most_references] = {}, sum = 0;
  for (int a = 1; a < element.reference_count; ++a) highest = at_least(exponent(a), highest);
  for (int a = 0; a < element.reference_count; ++a) sum += gaussians[a] = exp2(exponent(a) - highest);

  const double inverse = 1 / sum;
  Blend<T> blend{T(inverse * exp2(-at_least(highest - log2_of_floor, -log2_of_remotest))), {}};
  for (int a = 0; a < most_references; ++a) blend.weights[a] = T(inverse * gaussians[a]);
  return blend;
}

// What a centre shows to all neighbours of one element. Slopes are along its coordination number.
template <class T>
struct PairBlend {
  T remoteness;
  T log_slope;                    // of the sum of its Gaussians
  Sloped<T> c6[most_references];  // by the neighbour's reference
};

template <class T>
ANI_INLINE PairBlend<T> blend_pair(const DispersionElement& element, double coordination,
                                   const Blend<T>& blend, const DispersionPair& pair) {
  double mean = 0;
  for (int a = 0; a < element.reference_count; ++a) mean += blend.weights[a] * element.references[a];
  PairBlend<T> blended{blend.remoteness, T(8 * (mean - coordination)), {}};
  for (int a = 0; a < element.reference_count; ++a) {
    const T slope = T(8 * (element.references[a] - mean)) * blend.weights[a];
    for (int b = 0; b < most_references; ++b) {
      blended.c6[b].value += blend.weights[a] * T(pair.c6[a][b]);
      blended.c6[b].slope += slope * T(pair.c6[a][b]);
    }
  }
  return blended;
}

// The slope is along the centre's coordination number. The neighbour's first `References` are read.
template <int References = most_references, class T, class Real>
ANI_INLINE Sloped<T> pair_c6(const PairBlend<Real>& centre, const Blend<T>& neighbor) {
  T excess(-1), slope(0);  // over the 1 that C6 tends to, far from all references
  for (int b = 0; b < References; ++b) {
    excess = excess + T(centre.c6[b].value) * neighbor.weights[b];
    slope = slope + T(centre.c6[b].slope) * neighbor.weights[b];
  }
  const T trust = T(1) / (T(1) + T(centre.remoteness) * neighbor.remoteness);
  return {T(1) + trust * excess, trust * (slope + (T(1) - trust) * excess * T(centre.log_slope))};
}

// A pair's energy for a C6 of 1.
template <class T>
ANI_INLINE Sloped<T> unit_dispersion(T r, const DispersionPair& pair, const Cutoff& cutoff) {
  const double d2 = pair.damping * pair.damping, d6 = d2 * d2 * d2;
  const T r2 = r * r, r4 = r2 * r2;
  const T over_sixth = T(1) / (r4 * r2 + T(d6)), over_eighth = T(1) / (r4 * r4 + T(d6 * d2));
  const T sixth = T(-pair.sixth) * over_sixth, eighth = T(-pair.eighth) * over_eighth;
  const T slope = (T(-6) * sixth * over_sixth - T(8) * r2 * eighth * over_eighth) * r4 * r;
  return Sloped<T>{sixth + eighth, slope} * pair_cutoff(r, cutoff);
}

// The centre's half of a pair's energy, and its slopes. The neighbour's half has the same slope along the
// centre's coordination number, so G is twice the sum of by_coordination.
template <class T>
struct EdgeDispersion {
  T energy, by_distance, by_coordination;
};

template <class T>
ANI_INLINE EdgeDispersion<T> edge_dispersion(const Sloped<T>& c6, const Sloped<T>& unit) {
  const T half = T(0.5) * unit.value;
  return {c6.value * half, T(0.5) * c6.value * unit.slope, c6.slope * half};
}

}  // namespace ani
