// The periodic box, as far as a region needs it.
#pragma once

#include <array>
#include <vector>

#include "ani/vec3.h"

namespace LAMMPS_NS {
class Domain;
}

namespace ani::region {

using Vector = Vec3<double>;

class Cell {
 public:
  struct Image {
    int atom;
    Vector position;
  };

  Cell() = default;
  explicit Cell(const LAMMPS_NS::Domain& domain);

  // The shortest of a separation's images, however tilted the box.
  Vector nearest(Vector separation) const;

  // Each atom once, in order, and then every further image that may lie within `reach` of one of those.
  std::vector<Image> images(const std::vector<Vector>& positions, double reach) const;

 private:
  Vector wrapped(Vector separation) const;

  std::array<Vector, 3> edges_{};
  std::array<Vector, 3> duals_{};  // dot(duals_[k], x) counts edges along k; zero where k is not periodic
  std::vector<Vector> steps_;      // to the cells around; empty unless the box is tilted
  double surely_nearest_ = 0;      // the square of half the smallest periodic height
};

}  // namespace ani::region
