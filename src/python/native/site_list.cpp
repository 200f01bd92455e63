#include "native/site_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "ani/error.h"

namespace ani::python {
namespace {

constexpr double skin = 1;  // angstrom

// These stop a mistaken structure before its list fills the memory.
constexpr double densest = 5;       // atoms per cubic angstrom; diamond has 0.18
constexpr int most_images = 10000;  // of an atom

[[noreturn]] void refuse_density(int atom) {
  throw Error(
      "the atoms around atom " + std::to_string(atom) +
      " are packed far more densely than any matter. Check the cell, and that lengths are in angstrom");
}

// Sites sorted into boxes at least half of `reach` wide, so that an atom's neighbours are within two boxes.
class Grid {
 public:
  struct Entry {
    Vector position;
    int site;
  };

  Grid(const std::vector<Vector>& sites, double reach) : low_(sites.front()), width_(reach / 2) {
    Vector high = low_;
    for (const Vector& x : sites) {
      low_ = {std::min(low_.x, x.x), std::min(low_.y, x.y), std::min(low_.z, x.z)};
      high = {std::max(high.x, x.x), std::max(high.y, x.y), std::max(high.z, x.z)};
    }
    // Wider boxes keep a sparse structure's grid no larger than the structure.
    const Vector span = high - low_;
    while ((span.x / width_ + 1) * (span.y / width_ + 1) * (span.z / width_ + 1) >
           8 * static_cast<double>(sites.size())) {
      width_ *= 1.25;
    }
    last_ = box_of(high);

    starts_.assign(index(last_) + 2, 0);
    for (const Vector& x : sites) ++starts_[index(box_of(x)) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<int> cursors = starts_;
    entries_.resize(sites.size());
    for (int site = 0; site < static_cast<int>(sites.size()); ++site)
      entries_[cursors[index(box_of(sites[site]))]++] = {sites[site], site};
  }

  // Calls visit(first, last) for each run of entries around x.
  template <class Visit>
  void for_each_run(const Vector& x, Visit&& visit) const {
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

  Box box_of(const Vector& x) const {
    const Vector place = 1 / width_ * (x - low_);
    return {static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
  }
  std::size_t index(const Box& box) const {
    return (static_cast<std::size_t>(box.x) * (last_.y + 1) + box.y) * (last_.z + 1) + box.z;
  }

  Vector low_;
  double width_;
  Box last_{};
  std::vector<int> starts_;  // [box], and the end
  std::vector<Entry> entries_;
};

}  // namespace

SiteList::SiteList(const std::vector<Vector>& positions, const Cell& cell, double cutoff)
    : built_at_(positions), cell_(cell), reach_(cutoff + skin), starts_{0} {
  add_sites(Lattice(cell));
  if (!positions.empty()) find_neighbors();
}

bool SiteList::holds(const std::vector<Vector>& positions, const Cell& cell, double cutoff) const {
  const double slack = (reach_ - cutoff) / 2;
  const auto is_near = [slack](const Vector& a, const Vector& b) {
    return dot(a - b, a - b) < slack * slack;
  };
  return slack > 0 && cell == cell_ &&
         std::equal(positions.begin(), positions.end(), built_at_.begin(), built_at_.end(), is_near);
}

// Each atom is wrapped into the cell, and has every image that lies within reach of the cell's faces.
void SiteList::add_sites(const Lattice& lattice) {
  const int count = static_cast<int>(built_at_.size());
  owners_.resize(count);
  std::iota(owners_.begin(), owners_.end(), 0);
  shifts_.assign(count, {});
  for (int k = 0; k < lattice.dimensions; ++k) {
    const Vector &vector = lattice.vectors[k], &dual = lattice.duals[k];
    const double margin = reach_ * std::sqrt(dot(dual, dual));
    for (int site = 0, before = site_count(); site < before; ++site) {
      const double coordinate = dot(dual, built_at_[owners_[site]]);
      const double wraps = std::floor(coordinate), inside = coordinate - wraps;
      shifts_[site] += -wraps * vector;
      for (int image = -static_cast<int>(inside + margin); inside + image < 1 + margin; ++image) {
        if (image == 0) continue;
        owners_.push_back(owners_[site]);
        shifts_.push_back(shifts_[site] + static_cast<double>(image) * vector);
      }
      if (site_count() / count > most_images) refuse_density(owners_[site]);
    }
  }
}

void SiteList::find_neighbors() {
  std::vector<Vector> sites(owners_.size());
  for (int site = 0; site < site_count(); ++site) sites[site] = position(built_at_, site);
  const Grid grid(sites, reach_);
  const double reach2 = reach_ * reach_, most = densest * 4.19 * reach2 * reach_;
  std::vector<int> row(sites.size() + 1);
  for (int atom = 0; atom < static_cast<int>(built_at_.size()); ++atom) {
    const Vector centre = sites[atom];
    int* end = row.data();
    grid.for_each_run(centre, [&](const Grid::Entry* first, const Grid::Entry* last) {
      for (; first != last; ++first) {  // with no branch, since none could be predicted
        const Vector d = first->position - centre;
        *end = first->site;
        end += static_cast<int>(dot(d, d) < reach2);
      }
    });
    end = std::remove(row.data(), end, atom);
    if (static_cast<double>(end - row.data()) > most) refuse_density(atom);
    entries_.insert(entries_.end(), row.data(), end);
    starts_.push_back(entries_.size());
  }
}

}  // namespace ani::python
