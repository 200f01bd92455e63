#pragma once

#include "ani/gpu/angular_slopes.h"
#include "ani/gpu/centre_tally.h"
#include "ani/gpu/chunk.h"
#include "ani/terms.h"
#include "ani/units.h"

namespace ani::gpu {

// A team per centre: turns its features' gradient into its edges' gradients, and tallies those.
template <class T>
struct ForceStage {
  static constexpr const char* name = "forces";

  Featurizer<T> model;
  Chunk<T> chunk;
  T repulsion_weight;  // the features' gradient has the members' weights in it already

  AtomSums<T> sums;
  Matrix<double> virials;  // [component][centre], or null

  template <class Space>
  ANI_INLINE typename AngularSlopes<T>::Scratch lay_out(Space& space) const {
    return AngularSlopes<T>::lay_out(space, chunk.capacity.near_edges);
  }
  int scratch_bytes() const { return measure_scratch(*this); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const Centre centre = chunk.centres[index];
    CentreTally<T> tally(sums, centre.atom);
    if (centre.element != no_element) add_edges(team, index, centre, tally);
    tally.finish(team, virials, chunk.first_centre + index);
  }

 private:
  template <class Team>
  ANI_INLINE void add_edges(const Team& team, int index, const Centre& centre, CentreTally<T>& tally) const {
    const int row = chunk.tiling.row_of(centre);
    const FeatureGradient<T> features{BlockSet(model.layout, chunk.tiling.shells_of_row(row)),
                                      chunk.features[row]};
    const int near_edges = chunk.shell_starts[index][model.layout.elements];
    const int edges = chunk.shell_starts[index][2 * model.layout.elements];

    const AngularSlopes<T> angular(model, features, cut_scratch(*this, team));
    const EdgeSlopes<T>* near_slopes =
        angular.find(team, chunk.edges[index], chunk.edge_elements[index], near_edges);
    for (int edge = team.rank(); edge < edges; edge += team.size()) {
      const Edge<T> stored = chunk.edges[index][edge];
      const EdgeSlopes<T> slopes = edge < near_edges ? near_slopes[edge] : EdgeSlopes<T>{};
      const Vec3<T> gradient =
          complete(centre, chunk.edge_elements[index][edge], stored.vector, slopes, features);
      if (is_summable(gradient)) {
        tally.add_edge(team, stored, gradient);
      } else {
        chunk.report->mark_bad(team, centre.atom);
      }
    }
  }

  // Adds the radial terms and the repulsion, and returns the edge's gradient in kcal/mol/A.
  ANI_INLINE Vec3<T> complete(const Centre& centre, int element, const Vec3<T>& vector,
                              const EdgeSlopes<T>& angular, const FeatureGradient<T>& features) const {
    const Ray<T> ray = ray_along(vector);
    const T* block = features.by_features + features.blocks.radial_offset(element);
    Sloped<T> terms{0, 0};
    for (int first = 0; first < model.layout.radial_width; first += 4) {
      const Quad<T> shifts = quad_at(model.radial_shifts + first);
      const Quad<T> weights = quad_at(block + first);
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) {
        const Sloped<T> term = gaussian(ray.r, shifts.at[i], model.radial_eta);
        terms.value += weights.at[i] * term.value;
        terms.slope += weights.at[i] * term.slope;
      }
    }
    const T radial = T(radial_factor) * (terms * cutoff_function(ray.r, model.radial_cutoff)).slope;
    T by_distance = radial + angular.by_distance;
    if (model.repulsion != nullptr)
      by_distance += repulsion_weight * edge_repulsion(model, centre.element, element, ray.r).slope;
    return T(kcal_per_hartree) * edge_gradient(ray.direction, ray.r, by_distance, angular.by_direction);
  }
};

}  // namespace ani::gpu
