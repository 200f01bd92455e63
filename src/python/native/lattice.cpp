#include "native/lattice.h"

#include <cmath>

#include "ani/error.h"

namespace ani::python {
namespace {

constexpr double thinnest_cell = 0.1;  // angstrom

Vector without(const Vector& a, const Vector& direction) {
  const double length2 = dot(direction, direction);
  return length2 > 0 ? a - dot(a, direction) / length2 * direction : a;
}

// Subtracts the multiple of `step` that leaves `a` shortest, if that gains more than rounding.
bool shorten(Vector& a, const Vector& step) {
  if (!(dot(step, step) > thinnest_cell * thinnest_cell)) return false;
  const Vector shorter = a - std::round(dot(a, step) / dot(step, step)) * step;
  if (!(dot(shorter, shorter) < 0.999999 * dot(a, a))) return false;
  a = shorter;
  return true;
}

}  // namespace

Lattice::Lattice(const Cell& cell) {
  for (int k = 0; k < 3; ++k) {
    if (cell.periodic[k])
      vectors[dimensions++] = {cell.vectors[k][0], cell.vectors[k][1], cell.vectors[k][2]};
  }
  for (bool changed = true; changed;) {  // Minkowski's reduction
    changed = false;
    for (int k = 0; k < dimensions; ++k) {
      const Vector b = vectors[(k + 1) % 3], c = vectors[(k + 2) % 3];
      for (const Vector& step : {b, c, b + c, b - c}) changed = shorten(vectors[k], step) || changed;
    }
  }
  for (int k = 0; k < dimensions; ++k) {
    const Vector b = vectors[(k + 1) % 3], c = vectors[(k + 2) % 3];
    const Vector height = without(without(vectors[k], b), without(c, b));
    const double height2 = dot(height, height);
    if (!(height2 > thinnest_cell * thinnest_cell && std::isfinite(height2))) {
      throw Error(
          "the structure is periodic, but its cell is missing, flat or not finite. Set the cell, or set pbc "
          "to False");
    }
    duals[k] = 1 / height2 * height;
  }
}

}  // namespace ani::python
