#include "species/halo.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "domain.h"

namespace ani::species {
namespace {

using Fractions = std::array<double, 3>;  // of the cell's three vectors

struct Bounds {
  Fractions low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  bool empty() const { return low[0] > high[0]; }
};

// LAMMPS keeps the cell's matrix and its inverse as xx, yy, zz, yz, xz, xy.
std::array<Vec3<double>, 3> rows(const double* matrix) {
  return {{{matrix[0], matrix[5], matrix[4]}, {0, matrix[1], matrix[3]}, {0, 0, matrix[2]}}};
}

Vec3<double> times(const double* matrix, const Vec3<double>& vector) {
  const auto [x, y, z] = rows(matrix);
  return {dot(x, vector), dot(y, vector), dot(z, vector)};
}

// Between list builds an atom may stray any distance, and would stretch its rank's bounds over as many
// images.
void bring_back_strays(const LAMMPS_NS::Domain& cell, std::vector<Site>& sites) {
  const Vec3<double> corner{cell.boxlo[0], cell.boxlo[1], cell.boxlo[2]};
  const auto cells_away = [&](double place, int axis) {
    return cell.periodicity[axis] && std::abs(place - 0.5) > 1 ? std::floor(place) : 0;
  };
  for (Site& site : sites) {
    const auto [a, b, c] = times(cell.h_inv, site.position - corner);
    site.position = site.position - times(cell.h, {cells_away(a, 0), cells_away(b, 1), cells_away(c, 2)});
  }
}

class Packer {
 public:
  Packer(const LAMMPS_NS::Domain& cell, const std::vector<Site>& owned) : cell_(cell), owned_(owned) {
    const auto inverse = rows(cell.h_inv);
    for (const Site& site : owned) {
      Fractions& place = places_.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        place[axis] = dot(inverse[axis], site.position);
        bounds_.low[axis] = std::min(bounds_.low[axis], place[axis]);
        bounds_.high[axis] = std::max(bounds_.high[axis], place[axis]);
      }
    }
    all_.resize(owned.size());
    std::iota(all_.begin(), all_.end(), 0);
  }

  Bounds bounds_with_margin(double reach) const {
    Bounds wider = bounds_;
    const auto inverse = rows(cell_.h_inv);
    for (int axis = 0; axis < 3; ++axis) {
      const double margin = reach * std::sqrt(dot(inverse[axis], inverse[axis]));
      wider.low[axis] -= margin;
      wider.high[axis] += margin;
    }
    return wider;
  }

  // Adds every image of an owned site that lies within the target.
  void pack(const Bounds& target, bool skip_originals, std::vector<Site>& copies) const {
    if (!bounds_.empty() && !target.empty()) narrow(all_, 0, {}, target, skip_originals, copies);
  }

 private:
  // Tries each periodic shift along one axis, on the sites that fitted along the earlier axes.
  void narrow(const std::vector<int>& sites, int axis, Fractions shift, const Bounds& target,
              bool skip_originals, std::vector<Site>& copies) const {
    const double limit = cell_.periodicity[axis] ? HUGE_VAL : 0;
    const double first = std::max(std::ceil(target.low[axis] - bounds_.high[axis]), -limit);
    const double last = std::min(std::floor(target.high[axis] - bounds_.low[axis]), limit);
    std::vector<int> inside;
    for (shift[axis] = first; shift[axis] <= last; ++shift[axis]) {
      if (axis == 2 && skip_originals && shift == Fractions{}) continue;
      inside.clear();
      for (const int site : sites) {
        const double place = places_[site][axis] + shift[axis];
        if (place >= target.low[axis] && place <= target.high[axis]) inside.push_back(site);
      }
      if (axis < 2)
        narrow(inside, axis + 1, shift, target, skip_originals, copies);
      else
        copy(inside, {shift[0], shift[1], shift[2]}, copies);
    }
  }

  void copy(const std::vector<int>& sites, const Vec3<double>& shift, std::vector<Site>& copies) const {
    const Vec3<double> offset = times(cell_.h, shift);
    for (const int site : sites)
      copies.push_back({owned_[site].position + offset, owned_[site].key, owned_[site].element, -1});
  }

  const LAMMPS_NS::Domain& cell_;
  const std::vector<Site>& owned_;
  std::vector<Fractions> places_;  // [site]
  std::vector<int> all_;
  Bounds bounds_;
};

}  // namespace

std::vector<Site> with_halo(MPI_Comm world, const LAMMPS_NS::Domain& cell, std::vector<Site> owned,
                            double reach) {
  int me, ranks;
  MPI_Comm_rank(world, &me);
  MPI_Comm_size(world, &ranks);
  bring_back_strays(cell, owned);
  const Packer packer(cell, owned);
  Bounds wanted = packer.bounds_with_margin(reach);
  std::vector<Bounds> targets(ranks);
  MPI_Allgather(&wanted, sizeof wanted, MPI_BYTE, targets.data(), sizeof wanted, MPI_BYTE, world);

  std::vector<Site> copies;
  std::vector<int> destinations;
  for (int rank = 0; rank < ranks; ++rank) {
    packer.pack(targets[rank], rank == me, copies);
    destinations.resize(copies.size(), rank);
  }
  copies = Route(world, destinations).send(copies);
  owned.insert(owned.end(), copies.begin(), copies.end());
  return owned;
}

}  // namespace ani::species
