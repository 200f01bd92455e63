#include "ani/startup_check.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <sstream>
#include <vector>

#include "ani/cluster.h"
#include "ani/error.h"
#include "ani/reference/reference_engine.h"

namespace ani {
namespace {

// A bent 3 x 2 x 2 grid at bond distances, with the model's elements in turn. Three atoms are ghosts.
Cluster probe_cluster(const Model& model) {
  constexpr int atom_count = 12;
  constexpr int owned = 9;
  std::vector<Vec3<double>> positions;
  std::vector<int> types, owners;
  for (int atom = 0; atom < atom_count; ++atom) {
    const auto coordinate = [&](int cell, int axis) { return 1.6 * cell + 0.2 * std::sin(3 * atom + axis); };
    positions.push_back({coordinate(atom % 3, 0), coordinate(atom / 3 % 2, 1), coordinate(atom / 6, 2)});
    types.push_back(atom % model.element_count());
    owners.push_back(atom < owned ? atom : types.back() % owned);
  }
  std::vector<int> element_of_type(model.element_count());
  std::iota(element_of_type.begin(), element_of_type.end(), 0);
  Cluster cluster(positions, types, element_of_type, owned, model.cutoff() + 1);
  cluster.set_owners(owners);
  return cluster;
}

}  // namespace

void check_against_reference(Engine& engine, const Potential& potential, Precision precision) {
  const Cluster cluster = probe_cluster(potential.model());
  // Two members exercise the averaging; more would only slow the start.
  const Request request = request_everything(0, std::min(2, potential.model().member_count()));
  const Evaluation expected = evaluate(*make_reference_engine(potential), cluster.neighborhood(), request);
  const Evaluation found = evaluate(engine, cluster.neighborhood(), request);

  if (!expected.status.trusted()) {
    throw Error("the model " + potential.model().name +
                " gives forces that are not finite, or absurdly large, on atoms at bond distances. Check its "
                "weights, and that its energies are in hartree");
  }

  // Far above rounding, and far below what a wrong kernel gives. Energies are mostly exact self energy,
  // so their rounding follows the size of the forces too.
  const double size =
      10 + std::max(largest(expected.forces), largest({expected.virial.begin(), expected.virial.end()}));
  const double tolerance = size * (precision == Precision::float32 ? 5e-4 : 1e-8);
  const auto compare = [&](const char* name, const auto& values, const auto& reference_values) {
    for (std::size_t index = 0; index < reference_values.size(); ++index) {
      if (std::abs(values[index] - reference_values[index]) <= tolerance) continue;
      std::ostringstream message;
      message.precision(10);
      message << "engine " << engine.description() << " failed its start-up check: " << name << " is "
              << values[index] << " where the reference engine gives " << reference_values[index]
              << ". Use 'engine reference' or another device, and report this with your hardware";
      throw Error(message.str());
    }
  };
  compare("an atom's energy", found.atom_energies, expected.atom_energies);
  compare("a member's energy", found.member_energies, expected.member_energies);
  compare("a force", found.forces, expected.forces);
  compare("the virial", found.virial, expected.virial);
  compare("an atom's virial", found.atom_virials, expected.atom_virials);
  compare("an atom's centroid virial", found.centroid_virials, expected.centroid_virials);
}

}  // namespace ani
