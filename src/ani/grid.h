// Atoms sorted into boxes, so that those near a point are found in a few runs of memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "ani/edges.h"
#include "ani/error.h"

namespace ani {

// The boxes are at least half of `reach` wide, so an atom's neighbours are within two of them.
class Grid {
 public:
  struct Entry {
    Vec3<double> position;
    int atom;
  };

  Grid(const Strided<const double>& positions, int count, double reach)
      : low_(position(positions, 0)), width_(reach / 2) {
    Vec3<double> high = low_;
    for (int atom = 0; atom < count; ++atom) {
      const Vec3<double> x = position(positions, atom);
      if (!is_finite(2.0 * x)) throw Error("a position is not finite. Check whatever moves the atoms");
      low_ = {std::min(low_.x, x.x), std::min(low_.y, x.y), std::min(low_.z, x.z)};
      high = {std::max(high.x, x.x), std::max(high.y, x.y), std::max(high.z, x.z)};
    }
    // Wider boxes keep a sparse structure's grid no larger than the structure.
    const Vec3<double> span = high - low_;
    while ((span.x / width_ + 1) * (span.y / width_ + 1) * (span.z / width_ + 1) > 8.0 * count)
      width_ *= 1.25;
    last_ = box_of(high);

    starts_.assign(index(last_) + 2, 0);
    for (int atom = 0; atom < count; ++atom) ++starts_[index(box_of(position(positions, atom)))];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(count);
    for (int atom = count - 1; atom >= 0; --atom) {
      const Vec3<double> x = position(positions, atom);
      entries_[--starts_[index(box_of(x))]] = {x, atom};
    }
  }

  // Calls visit(first, end) for each run of entries around x.
  template <class Visit>
  void for_each_run(const Vec3<double>& x, Visit&& visit) const {
    const Box box = box_of(x);
    for (int i = std::max(box.x - 2, 0); i <= std::min(box.x + 2, last_.x); ++i) {
      for (int j = std::max(box.y - 2, 0); j <= std::min(box.y + 2, last_.y); ++j) {
        visit(entries_.data() + starts_[index({i, j, std::max(box.z - 2, 0)})],
              entries_.data() + starts_[index({i, j, std::min(box.z + 2, last_.z)}) + 1]);
      }
    }
  }

 private:
  using Box = Vec3<int>;

  Box box_of(const Vec3<double>& x) const {
    const Vec3<double> place = 1 / width_ * (x - low_);
    return {static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
  }
  std::size_t index(const Box& box) const {
    return (static_cast<std::size_t>(box.x) * (last_.y + 1) + box.y) * (last_.z + 1) + box.z;
  }

  Vec3<double> low_;
  double width_;
  Box last_{};
  std::vector<int> starts_;  // [box], and the end
  std::vector<Entry> entries_;
};

}  // namespace ani
