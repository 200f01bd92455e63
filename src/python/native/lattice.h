// The directions in which a structure repeats.
#pragma once

#include <array>

#include "ani/vec3.h"

namespace ani::python {

using Vector = Vec3<double>;

// A cell as the user gave it. Only the vectors of periodic directions count.
struct Cell {
  std::array<std::array<double, 3>, 3> vectors{};
  std::array<bool, 3> periodic{};

  bool operator==(const Cell& other) const { return vectors == other.vectors && periodic == other.periodic; }
};

// The same translations from their shortest vectors, so that a skewed cell needs no more images than a cube.
struct Lattice {
  int dimensions = 0;
  std::array<Vector, 3> vectors{};  // the first `dimensions` of them
  std::array<Vector, 3> duals{};    // dot(duals[k], x) is x's coordinate along vectors[k]

  // Throws ani::Error if the periodic vectors are missing or not independent.
  explicit Lattice(const Cell& cell);
};

}  // namespace ani::python
