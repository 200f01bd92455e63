// Finding the pairs of sites that are near each other.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "species/site.h"

namespace ani::species {

// Cubic cells are numbered row by row, and the numbers wrap around a table about as long as the list of
// sites. So empty space costs nothing, and distant cells may share an entry.
class SiteGrid {
 public:
  SiteGrid(const std::vector<Site>& sites, double reach) : reach_(reach), sites_(sites.size()) {
    if (sites.empty()) return;
    Vec3<double> high = corner_ = sites[0].position;
    for (const Site& site : sites) {
      const auto [x, y, z] = site.position;
      corner_ = {std::min(corner_.x, x), std::min(corner_.y, y), std::min(corner_.z, z)};
      high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
    // Odd strides spread evenly over a table whose length is a power of two.
    row_ = (index(high.x - corner_.x) + 2) | 1;
    plane_ = row_ * ((index(high.y - corner_.y) + 2) | 1);
    while (entries_ < sites.size()) entries_ *= 2;

    starts_.assign(entries_ + 1, 0);
    for (const Site& site : sites) ++starts_[entry_of(site)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Site& site : sites) sites_[--starts_[entry_of(site)]] = site;
  }

  // Calls visit(a, b, squared distance) at least once for each pair within reach. A site may meet itself.
  template <class Visit>
  void for_each_pair(Visit visit) const {
    const std::array<Cell, 4> rows_ahead{row_ - 1, plane_ - row_ - 1, plane_ - 1, plane_ + row_ - 1};
    for (int a = 0; a < static_cast<int>(sites_.size()); ++a) {
      const auto scan = [&](int first, int end) {
        for (int b = first; b < end; ++b) {
          const Vec3<double> d = sites_[b].position - sites_[a].position;
          if (dot(d, d) < reach_ * reach_) visit(sites_[a], sites_[b], dot(d, d));
        }
      };
      const auto scan_to = [&](int first, Cell end) {
        scan(first, starts_[std::min(end, entries_)]);
        if (end > entries_) scan(0, starts_[end - entries_]);
      };
      const Cell own = entry_of(sites_[a]);
      scan_to(a + 1, own + 2);
      for (const Cell step : rows_ahead) {
        const Cell first = (own + step) & (entries_ - 1);
        scan_to(starts_[first], first + 3);
      }
    }
  }

 private:
  using Cell = std::uint64_t;

  Cell index(double offset) const { return static_cast<std::int64_t>(offset * cells_per_length_); }

  Cell entry_of(const Site& site) const {
    const auto [x, y, z] = site.position - corner_;
    return (index(x) + row_ * index(y) + plane_ * index(z)) & (entries_ - 1);
  }

  double reach_, cells_per_length_ = 1 / reach_;
  Vec3<double> corner_{};
  Cell row_ = 0, plane_ = 0, entries_ = 4;
  std::vector<Site> sites_;  // sorted by entry
  std::vector<int> starts_;  // [entry + 1]
};

}  // namespace ani::species
