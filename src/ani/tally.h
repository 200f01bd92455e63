// How an edge's gradient becomes forces and virials, once for every engine.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ani/engine.h"
#include "ani/vec3.h"

namespace ani {

inline constexpr int virial_size = 6;
inline constexpr int centroid_size = 9;

template <class T>
struct EdgeVirial {
  T component[centroid_size];  // xx yy zz xy xz yz yx zx zy, position index first
};

// For an edge d with gradient g = dE/dd. The total virial sums the first six components.
template <class T>
ANI_INLINE EdgeVirial<T> edge_virial(const Vec3<T>& d, const Vec3<T>& g) {
  const Vec3<T> f = T(-1) * g;
  return {
      {d.x * f.x, d.y * f.y, d.z * f.z, d.x * f.y, d.x * f.z, d.y * f.z, d.y * f.x, d.z * f.x, d.z * f.y}};
}

// The tallies call add(atom, component, value).

template <class T, class Add>
ANI_INLINE void tally_forces(int centre, int neighbor, const Vec3<T>& g, Add&& add) {
  add(centre, 0, g.x);
  add(centre, 1, g.y);
  add(centre, 2, g.z);
  add(neighbor, 0, -g.x);
  add(neighbor, 1, -g.y);
  add(neighbor, 2, -g.z);
}

template <class T, class Add>
ANI_INLINE void tally_atom_virials(int centre, int neighbor, const EdgeVirial<T>& virial, Add&& add) {
  for (int c = 0; c < virial_size; ++c) {
    add(centre, c, T(0.5) * virial.component[c]);
    add(neighbor, c, T(0.5) * virial.component[c]);
  }
}

// All of it goes to the neighbour, which makes the heat flux of a many-body potential exact.
template <class T, class Add>
ANI_INLINE void tally_centroid_virials(int neighbor, const EdgeVirial<T>& virial, Add&& add) {
  for (int c = 0; c < centroid_size; ++c) add(neighbor, c, virial.component[c]);
}

// A centre's coordination number acts on its neighbours' energies too, and those lie elsewhere. `moment` sums
// their slopes along that number, each times its edge; `count_gradient` is this edge's gradient of the
// number. The centroid virials need this to keep the heat flux exact. It adds nothing to their sum.
template <class T, class Add>
ANI_INLINE void tally_moment(int centre, int neighbor, const Vec3<T>& moment, const Vec3<T>& count_gradient,
                             Add&& add) {
  tally_centroid_virials(centre, edge_virial(moment, count_gradient), add);
  tally_centroid_virials(neighbor, edge_virial(T(-1) * moment, count_gradient), add);
}

// Parallel engines sum per-atom results as integers, whose sum has the same bits in any order. A word's step
// is 2^-32 kcal/mol/A, which leaves a range of 2e9. Sums are unsigned, so that they may wrap on the way.
using Fixed = std::uint64_t;
inline constexpr double fixed_steps_per_unit = 4294967296.0;

// That step would show in finite differences of forces. So double precision sums what the first word leaves
// in a second, with a step of 2^-64. Words are summed apart: the second has room for 2^31 terms.
template <class T>
struct FixedPoint {
  static constexpr int size = std::is_same_v<T, double> ? 2 : 1;
  Fixed words[size];
};

// An edge gradient longer than this, in kcal/mol/A, marks its centre as bad. It is thousands of times any
// chemical force, and hundreds of such edges would have to pull one way to leave the range.
inline constexpr double largest_gradient = 4e6;

// False for NaN too.
template <class T>
ANI_INLINE auto is_summable(const Vec3<T>& gradient) {
  return T(largest_gradient * largest_gradient) > dot(gradient, gradient);
}

// Truncation is odd, so that opposite forces cancel exactly.
template <class T>
ANI_INLINE FixedPoint<T> to_fixed(T value) {
  FixedPoint<T> fixed;
  for (Fixed& word : fixed.words) {
    const T steps = value * T(fixed_steps_per_unit);
    const auto whole = static_cast<std::int64_t>(steps);
    word = static_cast<Fixed>(whole);
    value = steps - static_cast<T>(whole);
  }
  return fixed;
}

template <class T>
ANI_INLINE double from_fixed(const FixedPoint<T>& sum) {
  double value = 0;
  for (int word = FixedPoint<T>::size - 1; word >= 0; --word)
    value = (value + static_cast<double>(static_cast<std::int64_t>(sum.words[word]))) / fixed_steps_per_unit;
  return value;
}

}  // namespace ani
