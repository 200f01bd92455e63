#include "ani/torch/edge_engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ani/error.h"
#include "ani/periodic_table.h"
#include "ani/serial_tally.h"
#include "ani/torch/atom_graph.h"
#include "ani/torch/trial.h"
#include "ani/units.h"

namespace ani {
namespace {

// A star has a node for each edge, so only so many are evaluated at a time.
constexpr std::size_t stars_per_call = 32;

double kcal_per(const std::string& unit) {
  if (unit == "kcal/mol") return 1;
  if (unit == "hartree") return kcal_per_hartree;
  if (unit == "eV") return kcal_per_hartree / ev_per_hartree;
  throw Error("its 'energy_unit' is '" + unit + "', but must be 'eV', 'kcal/mol' or 'hartree'");
}

GraphShape shape_of(const EdgeModelTraits& traits, Precision precision) {
  if (!std::isfinite(traits.cutoff) || traits.cutoff <= 0) {
    throw Error("its 'cutoff' is " + std::to_string(traits.cutoff) + ", but must be positive and finite");
  }
  if (traits.hops < 1) {
    throw Error("its 'hops' is " + std::to_string(traits.hops) + ", but must be at least 1");
  }
  if (traits.elements.empty()) throw Error("its 'elements' is empty");
  // Rounding must not carry an edge to the cutoff, where a smooth cutoff function is not finite.
  const double margin = precision == Precision::float32 ? 1e-6 : 1e-14;
  GraphShape shape{(1 - margin) * traits.cutoff, traits.hops, {}};
  for (const std::string& symbol : traits.elements) {
    const int number = atomic_number(symbol);
    if (number == 0) throw Error("its 'elements' holds '" + symbol + "', which is not an element's symbol");
    shape.numbers.push_back(number);
  }
  return shape;
}

std::vector<int> owned_centres(const Neighborhood& atoms) {
  std::vector<int> centres;
  for (int index = 0; index < atoms.centre_count; ++index) {
    const int centre = atoms.centres[index];
    if (centre < atoms.owned_count && atoms.element(centre) != no_element) centres.push_back(centre);
  }
  return centres;
}

class EdgeEngine : public Engine {
 public:
  EdgeEngine(std::unique_ptr<EdgeModel> model, Precision precision)
      : model_(std::move(model)),
        shape_(shape_of(model_->traits(), precision)),
        to_kcal_(kcal_per(model_->traits().energy_unit)) {
    try_out(*model_, shape_.numbers);
  }

  std::string description() const override { return model_->description(); }
  std::size_t memory_bytes() const override { return model_->memory_bytes(); }

  void compute(const Neighborhood& neighborhood, const Request& request, Results& results) override {
    require_members(request, 1);
    if (request.centroid_virials && shape_.hops > 1) {
      throw Error("the centroid virial needs a model with one hop, and this one has " +
                  std::to_string(shape_.hops) +
                  ". 'compute stress/atom' works, but gives no exact heat flux");
    }
    const Neighborhood atoms = neighborhood.for_cutoff(model_->traits().cutoff);
    SerialTally tally(atoms, request, results);
    const std::vector<int> centres = owned_centres(atoms);
    if (request.centroid_virials) {
      for (std::size_t first = 0; first < centres.size(); first += stars_per_call) {
        const std::size_t end = std::min(first + stars_per_call, centres.size());
        add(separate_stars(atoms, {centres.data() + first, centres.data() + end}, shape_), request, tally);
      }
    } else if (!centres.empty()) {
      add(connected_graph(atoms, centres, shape_), request, tally);
    }
  }

 private:
  void add(const AtomGraph& part, const Request& request, SerialTally& tally) {
    const EdgeOutput output = model_->evaluate(part.graph, request.needs_gradients());
    for (int node = 0; node < part.graph.counted; ++node) {
      tally.add_energy(part.atoms[node], 0, to_kcal_ * output.energies[node]);
    }
    for (const auto& [centre, neighbor, edge, mirrored] : part.edges) {
      const Vec3<double> gradient =
          mirrored ? output.gradients[edge] - output.gradients[edge + 1] : output.gradients[edge];
      tally.add_edge(centre, neighbor, part.graph.vectors[edge], request.weight(0) * to_kcal_ * gradient);
    }
  }

  std::unique_ptr<EdgeModel> model_;
  GraphShape shape_;
  double to_kcal_;
};

}  // namespace

std::unique_ptr<Engine> make_edge_engine(std::unique_ptr<EdgeModel> model, Precision precision) {
  return std::make_unique<EdgeEngine>(std::move(model), precision);
}

}  // namespace ani
