// A region's state on one step, and what is added up from it.
#pragma once

#include <array>
#include <vector>

#include "region/cell.h"
#include "region/region.h"

namespace ani::region {

// The same on every rank.
struct Frame {
  Cell cell;
  std::vector<Vector> positions;  // [site]
  std::vector<double> charges;    // [site]; fix adapt may change them during a run
  std::vector<int> local;         // [site], its index on this rank, or -1 where another owns it

  Vector separation(int from, int to) const { return cell.nearest(positions[to] - positions[from]); }
};

// Every rank must call this. It visits only the sites, and throws ani::Error on all ranks if one is lost.
void gather_frame(LAMMPS* lmp, const Region& region, Frame& frame);

using Virial = std::array<double, 6>;  // xx yy zz xy xz yz

inline Virial outer(const Vector& r, const Vector& f) {
  return {r.x * f.x, r.y * f.y, r.z * f.z, r.x * f.y, r.x * f.z, r.y * f.z};
}

// The model's share less the classical one. Each rank adds a part, and one collective call sums them all.
class Tally {
 public:
  // Per-atom energies and virials are kept only if `per_atom`.
  void start(int site_count, bool per_atom);
  void sum_over_ranks(LAMMPS* lmp);

  bool per_atom() const { return width_ > 3; }

  double& model_energy() { return values_[0]; }
  double& removed_energy() { return values_[1]; }
  double* virial() { return &values_[2]; }
  double* force(int site) { return &values_[totals + width_ * site]; }
  double& atom_energy(int site) { return force(site)[3]; }
  double* atom_virial(int site) { return force(site) + 4; }

  void add_force(int site, const Vector& f) { add(force(site), 1, std::array{f.x, f.y, f.z}.data(), 3); }
  void add_virial(double factor, const double* w) { add(virial(), factor, w, 6); }
  void add_to_atom(int site, double factor, double energy, const double* w) {
    atom_energy(site) += factor * energy;
    add(atom_virial(site), factor, w, 6);
  }

  static void add(double* sums, double factor, const double* values, int count) {
    for (int index = 0; index < count; ++index) sums[index] += factor * values[index];
  }

 private:
  static constexpr int totals = 8;
  std::vector<double> values_ = std::vector<double>(totals);
  int width_ = 3;
};

}  // namespace ani::region
