#pragma once

#include "ani/gpu/angular_slopes.h"
#include "ani/gpu/centre_tally.h"
#include "ani/gpu/chunk.h"
#include "ani/terms.h"
#include "ani/units.h"

namespace ani::gpu {

// A team per centre: turns its features' gradient into its edges' gradients, and tallies those.
template <class T, class Terms = AnyAngularTerms<T>>
struct ForceStage {
  static constexpr const char* name = "forces";

  Featurizer<T> model;
  Chunk<T> chunk;
  T repulsion_weight;  // the features' gradient has the members' weights in it already

  AtomSums<T> sums;
  Matrix<double> virials;  // [component][centre], or null
  Terms terms = {};

  struct Scratch {
    typename AngularSlopes<T, Terms>::Scratch angular;
    typename CentreTally<T>::Push* pushes;
  };

  template <class Space>
  ANI_INLINE Scratch lay_out(Space& space) const {
    return {AngularSlopes<T, Terms>::lay_out(space, chunk.capacity.near_edges),
            space.template take<typename CentreTally<T>::Push>(chunk.capacity.edges)};
  }
  int scratch_bytes() const { return measure_scratch(*this); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const Centre centre = chunk.centres[index];
    const Scratch scratch = cut_scratch(*this, team);
    CentreTally<T> tally(sums, centre.atom, scratch.pushes);
    const int edges = centre.element == no_element ? 0 : add_edges(team, index, centre, scratch, tally);
    tally.finish(team, edges, virials, chunk.first_centre + index);
  }

 private:
  // Returns how many there are.
  template <class Team>
  ANI_INLINE int add_edges(const Team& team, int index, const Centre& centre, const Scratch& scratch,
                           CentreTally<T>& tally) const {
    const int row = chunk.tiling.row_of(centre);
    const FeatureGradient<T> features{BlockSet(model.layout, chunk.tiling.gradient_shells(centre, row)),
                                      chunk.gradients[row]};
    const int near_edges = chunk.shell_starts[index][model.layout.elements];
    const int edges = chunk.shell_starts[index][2 * model.layout.elements];

    const AngularSlopes<T, Terms> angular(model, terms, features, scratch.angular);
    const EdgeSlopes<T>* near_slopes =
        angular.find(team, chunk.edges[index], chunk.edge_elements[index], near_edges);
    for (int edge = team.rank(); edge < edges; edge += team.size()) {
      const Edge<T> stored = chunk.edges[index][edge];
      const EdgeSlopes<T> slopes = edge < near_edges ? near_slopes[edge] : EdgeSlopes<T>{};
      const Vec3<T> gradient =
          complete(centre, chunk.edge_elements[index][edge], stored.vector, slopes, features);
      const bool is_sound = is_summable(gradient);
      if (!is_sound) chunk.report->mark_bad(team, centre.atom);
      tally.add_edge(team, edge, is_sound ? stored : Edge<T>{{}, stored.neighbor},
                     is_sound ? gradient : Vec3<T>{});
    }
    return edges;
  }

  // Adds the radial terms and the repulsion, and returns the edge's gradient in kcal/mol/A.
  ANI_INLINE Vec3<T> complete(const Centre& centre, int element, const Vec3<T>& vector,
                              const EdgeSlopes<T>& angular, const FeatureGradient<T>& features) const {
    const Ray<T> ray = ray_along(vector);
    const T* block = features.by_features + features.blocks.radial_offset(element);
    Sloped<T> sum{0, 0};
    for (int first = 0; first < model.layout.radial_width; first += 4) {
      const Quad<T> shifts = quad_at(model.radial_shifts + first);
      const Quad<T> weights = quad_at(block + first);
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) {
        const Sloped<T> term = gaussian(ray.r, shifts.at[i], model.radial_eta);
        sum.value += weights.at[i] * term.value;
        sum.slope += weights.at[i] * term.slope;
      }
    }
    const T radial = T(radial_factor) * (sum * cutoff_function(ray.r, model.radial_cutoff)).slope;
    T by_distance = radial + angular.by_distance;
    if (model.repulsion != nullptr)
      by_distance += repulsion_weight * edge_repulsion(model, centre.element, element, ray.r).slope;
    return T(kcal_per_hartree) * edge_gradient(ray.direction, ray.r, by_distance, angular.by_direction);
  }
};

}  // namespace ani::gpu
