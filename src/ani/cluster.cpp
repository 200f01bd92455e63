#include "ani/cluster.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

#include "ani/edges.h"
#include "ani/tally.h"

namespace ani {
namespace {

// Negative, so that it never equals a caller's own count of rebuilds.
std::int64_t next_serial() {
  static std::atomic<std::int64_t> serial{-1};
  return --serial;
}

Cluster::Rows search_all_pairs(const std::vector<Vec3<double>>& positions, int owned, double list_cutoff) {
  Cluster::Rows rows(owned);
  for (int centre = 0; centre < owned; ++centre) {
    for (int atom = 0; atom < static_cast<int>(positions.size()); ++atom) {
      const Vec3<double> d = positions[atom] - positions[centre];
      if (atom != centre && within(dot(d, d), list_cutoff)) rows[centre].push_back(atom);
    }
  }
  return rows;
}

}  // namespace

Cluster::Cluster(const std::vector<Vec3<double>>& positions, std::vector<int> types,
                 std::vector<int> element_of_type, int owned, double list_cutoff)
    : Cluster(positions, std::move(types), std::move(element_of_type),
              search_all_pairs(positions, owned, list_cutoff)) {}

Cluster::Cluster(const std::vector<Vec3<double>>& positions, std::vector<int> types,
                 std::vector<int> element_of_type, const Rows& rows)
    : types_(std::move(types)),
      element_of_type_(std::move(element_of_type)),
      centres_(rows.size()),
      counts_(positions.size()),
      serial_(next_serial()) {
  for (const Vec3<double>& x : positions) positions_.insert(positions_.end(), {x.x, x.y, x.z});
  std::iota(centres_.begin(), centres_.end(), 0);
  for (const int centre : centres_) {
    counts_[centre] = static_cast<int>(rows[centre].size());
    slots_ = std::max(slots_, counts_[centre]);
  }
  table_.resize(rows.size() * slots_);
  const Strided<int> table{table_.data(), slots_};
  for (const int centre : centres_) {
    for (int slot = 0; slot < counts_[centre]; ++slot) table(centre, slot) = rows[centre][slot];
  }
}

Neighborhood Cluster::neighborhood() const {
  Neighborhood atoms;
  atoms.atom_count = static_cast<int>(types_.size());
  atoms.owned_count = atoms.centre_count = static_cast<int>(centres_.size());
  atoms.positions = {positions_.data(), 3};
  atoms.types = types_.data();
  atoms.type_count = static_cast<int>(element_of_type_.size());
  atoms.element_of_type = element_of_type_.data();
  atoms.centres = centres_.data();
  atoms.list.counts = counts_.data();
  atoms.list.table = {table_.data(), slots_};
  atoms.list.rebuilds = serial_;
  atoms.owners = owners_.empty() ? nullptr : owners_.data();
  return atoms;
}

Evaluation evaluate(Engine& engine, const Neighborhood& atoms, const Request& request) {
  // NaN shows any entry that the engine fails to overwrite.
  const auto view = [&](std::vector<double>& array, bool wanted, int width) {
    const std::size_t size = wanted ? static_cast<std::size_t>(atoms.atom_count) * width : 0;
    array.assign(size, std::numeric_limits<double>::quiet_NaN());
    return Strided<double>{array.data(), width};
  };
  Evaluation evaluation;
  Results results;
  results.forces = view(evaluation.forces, request.forces, 3);
  results.atom_energies = view(evaluation.atom_energies, request.atom_energies, 1).data;
  results.atom_virials = view(evaluation.atom_virials, request.atom_virials, virial_size);
  results.centroid_virials = view(evaluation.centroid_virials, request.centroid_virials, centroid_size);
  engine.compute(atoms, request, results);
  evaluation.energy = results.energy;
  evaluation.virial = results.virial;
  evaluation.member_energies = results.member_energies;
  evaluation.status = results.status;
  return evaluation;
}

Request request_everything(int first_member, int member_count) {
  Request request;
  request.forces = request.virial = request.atom_energies = true;
  request.atom_virials = request.centroid_virials = request.member_energies = true;
  request.first_member = first_member;
  request.member_count = member_count;
  return request;
}

double largest(const std::vector<double>& values) {
  double size = 0;
  for (const double value : values) size = std::isnan(value) ? value : std::max(size, std::abs(value));
  return size;
}

}  // namespace ani
