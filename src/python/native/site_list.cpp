#include "native/site_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ani/error.h"

namespace ani::python {
namespace {

constexpr double skin = 1;  // angstrom

constexpr int most_images = 10000;  // of an atom; this stops a mistaken cell before it fills the memory

}  // namespace

SiteList::SiteList(const std::vector<Vector>& positions, const Cell& cell, double cutoff)
    : built_at_(positions), cell_(cell), reach_(cutoff + skin) {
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
      if (site_count() / count > most_images)
        throw Error(
            "the atoms are packed far more densely than any matter. Check the cell, and that lengths are in "
            "angstrom");
    }
  }
}

void SiteList::find_neighbors() {
  std::vector<double> positions;
  for (int site = 0; site < site_count(); ++site) {
    const Vector x = position(built_at_, site);
    positions.insert(positions.end(), {x.x, x.y, x.z});
  }
  Neighborhood sites;
  sites.atom_count = site_count();
  sites.owned_count = static_cast<int>(built_at_.size());
  sites.positions = {positions.data(), 3};
  list_.search(sites, reach_, 1);
}

}  // namespace ani::python
