#include "ani/reference/reference_engine.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "ani/edges.h"
#include "ani/network.h"
#include "ani/reference/reference_dispersion.h"
#include "ani/serial_tally.h"
#include "ani/terms.h"
#include "ani/units.h"

namespace ani {
namespace {

struct Edge {
  int neighbor;
  int element;
  Vec3<double> vector;
  double r;
  Vec3<double> direction;
  double by_distance = 0;       // dE/dr
  Vec3<double> by_direction{};  // dE/d(direction)
};

std::vector<Edge> find_edges(const Neighborhood& atoms, int centre, double cutoff) {
  std::vector<Edge> edges;
  for_each_edge(atoms, centre, cutoff, [&](int neighbor, int element, const Vec3<double>& vector) {
    const double r = sqrt(dot(vector, vector));
    edges.push_back({neighbor, element, vector, r, (1 / r) * vector});
  });
  return edges;
}

bool is_near(const Model& model, const Edge& edge) { return edge.r < model.angular.cutoff.radius; }

bool is_crowded(const Model& model, const std::vector<Edge>& edges) {
  return std::count_if(edges.begin(), edges.end(), [&](const Edge& edge) { return is_near(model, edge); }) >
         most_angular_neighbors;
}

// Calls visit(feature, edge, term) for each edge's share of each radial feature.
template <class Visit>
void for_each_radial_term(const Model& model, std::vector<Edge>& edges, Visit visit) {
  const FeatureLayout layout = model.layout();
  const RadialTerm& radial = model.radial;
  for (Edge& edge : edges) {
    const Sloped<double> fc = cutoff_function(edge.r, radial.cutoff);
    int feature = layout.offset(layout.radial_block(edge.element));
    for (const double shift : radial.shifts) {
      const Sloped<double> term = gaussian<double>(edge.r, shift, radial.eta) * fc;
      visit(feature++, edge, Sloped<double>{radial_factor * term.value, radial_factor * term.slope});
    }
  }
}

struct AngularShare {
  double value, by_cosine, by_rj, by_rk;
};

// Calls visit(feature, j, k, share) for one pair of edges' share of each angular feature.
template <class Visit>
void for_each_angular_term(const Model& model, Edge& j, Edge& k, Visit visit) {
  const FeatureLayout layout = model.layout();
  const AngularTerm& angular = model.angular;
  const Sloped<double> fj = cutoff_function(j.r, angular.cutoff);
  const Sloped<double> fk = cutoff_function(k.r, angular.cutoff);
  const Angle<double> theta = damped_angle(dot(j.direction, k.direction));
  std::vector<Sloped<double>> sections;
  sections.reserve(angular.sections.size());
  for (const double section : angular.sections) {
    sections.push_back(section_term<double>(theta, {cos(section), sin(section)}, angular.zeta));
  }
  int feature = layout.offset(layout.angular_block(j.element, k.element));
  for (const double shift : angular.shifts) {
    const Sloped<double> g = gaussian<double>((j.r + k.r) / 2, shift, angular.eta);
    for (const Sloped<double>& s : sections) {
      const double shape = angular_factor * s.value;
      visit(feature++, j, k,
            AngularShare{shape * g.value * fj.value * fk.value,
                         angular_factor * s.slope * g.value * fj.value * fk.value,
                         shape * (g.slope / 2 * fj.value + g.value * fj.slope) * fk.value,
                         shape * (g.slope / 2 * fk.value + g.value * fk.slope) * fj.value});
    }
  }
}

template <class Visit>
void for_each_angular_term(const Model& model, std::vector<Edge>& edges, Visit visit) {
  for (std::size_t j = 0; j < edges.size(); ++j) {
    if (!is_near(model, edges[j])) continue;
    for (std::size_t k = j + 1; k < edges.size(); ++k) {
      if (is_near(model, edges[k])) for_each_angular_term(model, edges[j], edges[k], visit);
    }
  }
}

std::vector<double> compute_features(const Model& model, std::vector<Edge>& edges) {
  std::vector<double> features(model.layout().size());
  for_each_radial_term(model, edges,
                       [&](int feature, Edge&, Sloped<double> term) { features[feature] += term.value; });
  for_each_angular_term(model, edges, [&](int feature, Edge&, Edge&, const AngularShare& share) {
    features[feature] += share.value;
  });
  return features;
}

void differentiate_features(const Model& model, const std::vector<double>& by_features,
                            std::vector<Edge>& edges) {
  for_each_radial_term(model, edges, [&](int feature, Edge& edge, Sloped<double> term) {
    edge.by_distance += by_features[feature] * term.slope;
  });
  for_each_angular_term(model, edges, [&](int feature, Edge& j, Edge& k, const AngularShare& share) {
    j.by_distance += by_features[feature] * share.by_rj;
    k.by_distance += by_features[feature] * share.by_rk;
    j.by_direction += by_features[feature] * share.by_cosine * k.direction;
    k.by_direction += by_features[feature] * share.by_cosine * j.direction;
  });
}

// Returns the centre's repulsion energy, and adds its weighted slopes to the edges.
double add_repulsion(const Model& model, int element, double weight, std::vector<Edge>& edges) {
  if (!model.repulsion) return 0;
  double energy = 0;
  for (Edge& edge : edges) {
    const RepulsionPair& pair = model.repulsion->pairs[element * model.element_count() + edge.element];
    const Sloped<double> term = half_repulsion(edge.r, pair, model.repulsion->cutoff);
    energy += term.value;
    edge.by_distance += weight * term.slope;
  }
  return energy;
}

class ReferenceEngine : public Engine {
 public:
  explicit ReferenceEngine(Potential potential) : potential_(std::move(potential)) {}

  std::string description() const override { return "reference (plain loops in double)"; }

  void compute(const Neighborhood& neighborhood, const Request& request, Results& results) override {
    require_members(request, potential_.model().member_count());
    const Neighborhood atoms = neighborhood.for_cutoff(potential_.model().network_cutoff());
    SerialTally tally(atoms, request, results);
    for (int index = 0; index < atoms.centre_count; ++index) {
      const int centre = atoms.centres[index];
      if (atoms.element(centre) != no_element) compute_centre(atoms, centre, request, tally, results.status);
    }
    const std::optional<DispersionTerm>& dispersion = potential_.model().dispersion;
    if (dispersion && request.wants_dispersion()) add_dispersion(*dispersion, neighborhood, request, tally);
  }

 private:
  void compute_centre(const Neighborhood& atoms, int centre, const Request& request, SerialTally& tally,
                      Status& status) const {
    const Model& model = potential_.model();
    const int element = atoms.element(centre);
    std::vector<Edge> edges = find_edges(atoms, centre, model.network_cutoff());
    if (is_crowded(model, edges)) return status.mark_crowded(centre);
    const std::vector<double> features = compute_features(model, edges);
    const double repulsion = add_repulsion(model, element, request.total_weight(), edges);

    std::vector<double> by_features(features.size());
    for (int index = 0; index < request.member_count; ++index) {
      const int member = request.first_member + index;
      const NetworkOutput output = evaluate_network(model, model.members[member][element], features);
      const double energy =
          kcal_per_hartree * (output.energy + repulsion + potential_.offset(member, element));
      tally.add_energy(centre, index, energy);
      for (std::size_t feature = 0; feature < features.size(); ++feature) {
        by_features[feature] += request.weight(index) * output.by_features[feature];
      }
    }

    if (request.needs_gradients()) differentiate_features(model, by_features, edges);
    for (const Edge& edge : edges) {
      const Vec3<double> gradient =
          edge_gradient(edge.direction, edge.r, edge.by_distance, edge.by_direction);
      tally.add_edge(centre, edge.neighbor, edge.vector, kcal_per_hartree * gradient);
    }
  }

  Potential potential_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Potential& potential) {
  return std::make_unique<ReferenceEngine>(potential);
}

}  // namespace ani
