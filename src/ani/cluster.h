// Systems held on the host, for checks and tests that have no LAMMPS to build their lists.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "ani/engine.h"
#include "ani/vec3.h"

namespace ani {

// Atoms with a full neighbor list. The first `owned` are centres; the rest are ghosts.
class Cluster {
 public:
  using Rows = std::vector<std::vector<int>>;  // [owned atom][slot]

  // Each atom's type is its index in `element_of_type`. All pairs are searched, out to `list_cutoff`.
  Cluster(const std::vector<Vec3<double>>& positions, std::vector<int> types,
          std::vector<int> element_of_type, int owned, double list_cutoff);
  // With a ready list.
  Cluster(const std::vector<Vec3<double>>& positions, std::vector<int> types,
          std::vector<int> element_of_type, const Rows& rows);

  // [atom]: the owned atom of which each is an image. Only a dispersion needs them.
  void set_owners(std::vector<int> owners) { owners_ = std::move(owners); }

  // Borrows from this cluster.
  Neighborhood neighborhood() const;

 private:
  std::vector<double> positions_;  // [atom][3]
  std::vector<int> types_, element_of_type_, centres_, counts_, owners_;
  std::vector<int> table_;  // [centre][slot]
  int slots_ = 0;
  std::int64_t serial_;  // tells an engine that this is another list than the last
};

// Results that own their arrays. Those not requested are empty.
struct Evaluation {
  double energy = 0;
  std::array<double, 6> virial{};
  std::vector<double> member_energies, forces, atom_energies, atom_virials, centroid_virials;
  Status status;
};

Evaluation evaluate(Engine& engine, const Neighborhood& atoms, const Request& request);

Request request_everything(int first_member, int member_count);

// The largest magnitude, by which tolerances are scaled. It is NaN if any value is.
double largest(const std::vector<double>& values);

}  // namespace ani
