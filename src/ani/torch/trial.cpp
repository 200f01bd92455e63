#include "ani/torch/trial.h"

#include <algorithm>
#include <cmath>

#include "ani/error.h"

namespace ani {
namespace {

EdgeGraph lone_atoms(const std::vector<int>& numbers) {
  EdgeGraph graph;
  graph.numbers.assign(numbers.begin(), numbers.end());
  graph.counted = static_cast<int>(numbers.size());
  return graph;
}

// A zigzag with edges only between successive atoms. Only the first atom's energy counts.
EdgeGraph chain(const std::vector<int>& numbers, int links, double bond) {
  EdgeGraph graph;
  graph.counted = 1;
  for (int node = 0; node <= links; ++node) graph.numbers.push_back(numbers[node % numbers.size()]);
  for (int link = 0; link < links; ++link) {
    const Vec3<double> vector = bond * Vec3<double>{0.8, link % 2 == 0 ? 0.6 : -0.6, 0};
    graph.add_edge(link, link + 1, vector);
    graph.add_edge(link + 1, link, -1.0 * vector);
  }
  return graph;
}

bool is_pushed(const Vec3<double>& gradient) { return dot(gradient, gradient) > 0; }

}  // namespace

void try_out(EdgeModel& model, const std::vector<int>& numbers) {
  try {
    model.evaluate(lone_atoms(numbers), true);
  } catch (const Error& failure) {
    throw Error(std::string("tried on one atom of each element with no edges, ") + failure.what());
  }

  const int hops = model.traits().hops;
  const double bond = std::min(1.1, 0.6 * model.traits().cutoff);
  const EdgeOutput output = model.evaluate(chain(numbers, hops + 1, bond), true);
  const std::vector<Vec3<double>>& gradients = output.gradients;
  if (std::any_of(gradients.end() - 2, gradients.end(), is_pushed)) {
    throw Error("its 'hops' is " + std::to_string(hops) + ", but an atom's energy depends on an atom " +
                std::to_string(hops + 1) + " edges away. Raise 'hops'");
  }

  const auto is_zero = [](const Vec3<double>& gradient) { return dot(gradient, gradient) == 0; };
  if (std::all_of(gradients.begin(), gradients.end(), is_zero)) {
    const EdgeOutput squeezed = model.evaluate(chain(numbers, hops + 1, 0.9 * bond), true);
    if (std::all_of(squeezed.gradients.begin(), squeezed.gradients.end(), is_zero) &&
        std::abs(squeezed.energies[0] - output.energies[0]) > 0) {
      throw Error(
          "its energies change with 'edge_vector' but have no gradient. Remove any detach() or no_grad()");
    }
  }
}

}  // namespace ani
