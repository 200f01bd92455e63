// Which entries of the neighbor list are edges, once for every engine.
#pragma once

#include <cfloat>

#include "ani/engine.h"
#include "ani/vec3.h"

namespace ani {

ANI_INLINE Vec3<double> position(const Strided<const double>& positions, int atom) {
  return {positions(atom, 0), positions(atom, 1), positions(atom, 2)};
}

// Neighbour minus centre. The difference is taken in double, however far the atoms are from the origin.
ANI_INLINE Vec3<double> edge_vector(const Strided<const double>& positions, int centre, int neighbor) {
  return position(positions, neighbor) - position(positions, centre);
}

// False for NaN.
template <class T>
ANI_INLINE auto beyond(const T& squared_distance, double radius) {
  return squared_distance >= T(radius * radius);
}

// A distance that is not finite counts as within, so that it shows in the status and is not dropped.
ANI_INLINE bool within(double squared_distance, double radius) {
  return !beyond(squared_distance, radius) || squared_distance > DBL_MAX;
}

// Calls visit(neighbor, element, vector) for each edge of a centre, in list order.
template <class Visit>
ANI_INLINE void for_each_edge(const Neighborhood& atoms, int centre, double cutoff, Visit&& visit) {
  for (int slot = 0; slot < atoms.list.counts[centre]; ++slot) {
    const int neighbor = atoms.list.neighbor(centre, slot);
    const int element = atoms.element(neighbor);
    const Vec3<double> vector = edge_vector(atoms.positions, centre, neighbor);
    if (element != no_element && within(dot(vector, vector), cutoff)) visit(neighbor, element, vector);
  }
}

}  // namespace ani
