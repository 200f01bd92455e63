#include "ani/cuda/gate.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <sstream>
#include <tuple>
#include <vector>

#include "ani/cluster.h"
#include "ani/tally.h"

namespace ani::cuda {
namespace {

// Of 10 kcal/mol/A plus the largest force. That is ten times fp32's rounding, and a tenth of a lost low
// product.
constexpr double allowed_share = 2e-5;

// Small molecules that do not see each other: bent grids at bond distances, no two alike.
class Probe {
 public:
  explicit Probe(int elements) : elements_(elements) {
    for (int element = 0; element < elements; ++element) add_pure(element, 3);
  }

  // These have few blocks of features.
  void add_pure(int element, int atoms) {
    for (; atoms > 0; atoms -= 4) add(std::min(atoms, 4), element, 0);
  }

  // This has most of them.
  void add_mixed() { add(std::max(12, elements_), static_cast<int>(types_.size()), 1); }

  Cluster cluster() const {
    std::vector<int> element_of_type(elements_);
    std::iota(element_of_type.begin(), element_of_type.end(), 0);
    return {positions_, types_, element_of_type, rows_};
  }

 private:
  void add(int atoms, int element, int element_step) {
    const int first = static_cast<int>(types_.size());
    for (int atom = 0; atom < atoms; ++atom) {
      const auto coordinate = [&](int cell, int axis) {
        return 1.6 * cell + 0.2 * std::sin(3 * (first + atom) + axis);
      };
      positions_.push_back({coordinate(atom % 3, 0), coordinate(atom / 3 % 2, 1), coordinate(atom / 6, 2)});
      types_.push_back((element + element_step * atom) % elements_);
      std::vector<int>& row = rows_.emplace_back(atoms);
      std::iota(row.begin(), row.end(), first);
      row.erase(row.begin() + atom);
    }
  }

  int elements_;
  std::vector<Vec3<double>> positions_;
  std::vector<int> types_;
  Cluster::Rows rows_;
};

// Enough to keep that many multiprocessors busy with full tiles. Each element's last tile is ragged.
Cluster probe_for(int multiprocessors, Path path, const Model& model) {
  Probe probe(model.element_count());
  for (int index = 0; index < multiprocessors; ++index) {
    probe.add_pure(index % model.element_count(), path == Path::tensor ? 128 : 32);
    probe.add_mixed();
  }
  return probe.cluster();
}

auto all_of(const Evaluation& e) {
  return std::tie(e.energy, e.virial, e.member_energies, e.forces, e.atom_energies, e.atom_virials,
                  e.centroid_virials);
}

class Gate {
 public:
  Gate(Paths& paths, Path path) : paths_(paths), path_(path) {}

  double worst() const { return worst_; }

  Evaluation run(const Neighborhood& atoms, const Request& request) {
    Evaluation found = evaluate(paths_.on(path_), atoms, request);
    if (paths_.overflowed()) throw Error("it overflows on atoms at bond distances");
    return found;
  }

  Evaluation compare(const Neighborhood& atoms, const Request& request) {
    const Evaluation expected = evaluate(paths_.on(Path::plain), atoms, request);
    Evaluation found = run(atoms, request);
    // Energies are mostly exact self energy, so their rounding follows the size of the forces.
    force_size_ = std::max(force_size_, 10 + largest(expected.forces));
    const double virial_size = 10 + largest(expected.centroid_virials);
    compare("a force", found.forces, expected.forces, force_size_);
    compare("an atom's energy", found.atom_energies, expected.atom_energies, force_size_);
    compare("an atom's virial", found.atom_virials, expected.atom_virials, virial_size);
    compare("an atom's centroid virial", found.centroid_virials, expected.centroid_virials, virial_size);
    const double spread = std::sqrt(atoms.atom_count);  // of a total's rounding
    compare("the energy", std::vector{found.energy}, std::vector{expected.energy}, spread * force_size_);
    compare("a member's energy", found.member_energies, expected.member_energies, spread * force_size_);
    compare("the virial", found.virial, expected.virial, spread * virial_size);
    if (!found.status.trusted()) throw Error("it reports a bad atom at bond distances");
    return found;
  }

 private:
  template <class Values>
  void compare(const char* name, const Values& found, const Values& expected, double size) {
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const double share = std::abs(found[index] - expected[index]) / (allowed_share * size);
      worst_ = std::max(worst_, share);
      if (share <= 1) continue;
      std::ostringstream message;
      message.precision(10);
      message << name << " is " << found[index] << " where the plain path gives " << expected[index];
      throw Error(message.str());
    }
  }

  Paths& paths_;
  Path path_;
  double force_size_ = 0, worst_ = 0;
};

}  // namespace

double gate(Paths& paths, Path path, const Model& model) {
  Gate gate(paths, path);
  const int multiprocessors = paths.card().multiprocessors();
  const int members = model.member_count();

  // More blocks than the card holds at once, for the last member alone. Between its two runs, which a graph
  // makes in different ways, the atoms are hidden, so that nothing right can be left over from the first.
  const Cluster large = probe_for(multiprocessors, path, model);
  const Request last = request_everything(members - 1, 1);
  const Evaluation first = gate.compare(large.neighborhood(), last);
  const std::vector<int> nothing(model.element_count(), no_element);
  Neighborhood hidden = large.neighborhood();
  hidden.element_of_type = nothing.data();
  if (largest(gate.run(hidden, last).forces) != 0) throw Error("it kept forces from an earlier step");
  if (all_of(first) != all_of(gate.run(large.neighborhood(), last)))
    throw Error("two runs differ in their bits");

  // All members, each with its own weight; and then energies alone, which take another way through the
  // kernels.
  const Cluster small = probe_for(multiprocessors / 2, path, model);
  Request all = request_everything(0, members);
  for (int member = 0; member < members; ++member) {
    all.member_weights.push_back((member % 3 == 1 ? -1.0 : 1.0) * (members + member) / members / members);
  }
  gate.compare(small.neighborhood(), all);
  Request energies;
  energies.forces = false;
  energies.atom_energies = true;
  energies.member_count = std::min(members, 2);
  gate.compare(small.neighborhood(), energies);
  return gate.worst();
}

}  // namespace ani::cuda
