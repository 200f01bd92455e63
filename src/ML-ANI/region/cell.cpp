#include "region/cell.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "domain.h"

namespace ani::region {

Cell::Cell(const LAMMPS_NS::Domain& domain) : surely_nearest_(std::numeric_limits<double>::infinity()) {
  const double tilted = domain.triclinic;
  const double* inverse = domain.h_inv;  // xx yy zz yz xz xy
  edges_ = {{{domain.xprd, 0, 0},
             {tilted * domain.xy, domain.yprd, 0},
             {tilted * domain.xz, tilted * domain.yz, domain.zprd}}};
  duals_ = {{{inverse[0], tilted * inverse[5], tilted * inverse[4]},
             {0, inverse[1], tilted * inverse[3]},
             {0, 0, inverse[2]}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.periodicity[axis] == 0) duals_[axis] = {};
  }
  if (domain.triclinic == 0) return;

  steps_ = {Vector{}};
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.periodicity[axis] == 0) continue;
    surely_nearest_ = std::min(surely_nearest_, 0.25 / dot(duals_[axis], duals_[axis]));
    for (const Vector& step : std::vector(steps_)) {
      steps_.insert(steps_.end(), {step + edges_[axis], step - edges_[axis]});
    }
  }
}

Vector Cell::wrapped(Vector separation) const {
  for (int axis = 2; axis >= 0; --axis) {
    const double turns = dot(duals_[axis], separation);
    if (std::abs(turns) > 0.5) separation += -std::round(turns) * edges_[axis];
  }
  return separation;
}

Vector Cell::nearest(Vector separation) const {
  Vector best = wrapped(separation);
  for (bool improved = dot(best, best) > surely_nearest_; improved;) {
    improved = false;
    for (const Vector& step : steps_) {
      const Vector other = best + step;
      if (!(dot(other, other) < dot(best, best))) continue;
      best = other;
      improved = true;
    }
  }
  return best;
}

// The atoms are first brought around one of them, so that a compact region has no further images at all.
std::vector<Cell::Image> Cell::images(const std::vector<Vector>& positions, double reach) const {
  std::vector<Image> images;
  for (const Vector& position : positions) {
    images.push_back({static_cast<int>(images.size()), positions[0] + wrapped(position - positions[0])});
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Vector& dual = duals_[axis];
    const double margin = reach * std::sqrt(dot(dual, dual));
    double lowest = dot(dual, positions[0]), highest = lowest;
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
      lowest = std::min(lowest, dot(dual, images[atom].position));
      highest = std::max(highest, dot(dual, images[atom].position));
    }
    for (const Image& image : std::vector(images)) {
      const double place = dot(dual, image.position);
      for (double turns = std::ceil(lowest - margin - place); place + turns <= highest + margin; ++turns) {
        if (turns != 0) images.push_back({image.atom, image.position + turns * edges_[axis]});
      }
    }
  }
  return images;
}

}  // namespace ani::region
