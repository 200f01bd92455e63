#pragma once

#include "ani/gpu/chunk.h"
#include "ani/gpu/energy_stage.h"
#include "ani/gpu/feature_stage.h"
#include "ani/tally.h"
#include "ani/terms.h"
#include "ani/units.h"

namespace ani::gpu {

// Per-atom sums in fixed point, in kcal/mol and not scaled. Those not requested are null.
struct AtomSums {
  Matrix<Fixed> forces, virials, centroid_virials;
};

// A team per centre: turns its features' gradient into its edges' gradients, and tallies those.
//
// A thread per pair of near edges finds the pair's three derivatives, and then a thread per edge gathers
// those of its own pairs. Nothing is added in an order that could vary.
template <class T>
struct ForceStage {
  static constexpr const char* name = "forces";
  static constexpr int batch = 192;  // pairs: all those of 20 edges, which is most centres of a liquid

  Featurizer<T> model;
  Chunk<T> chunk;
  T member_weight;  // the features' gradient is a sum over members, and results are their mean

  AtomSums sums;
  Matrix<double> virials;  // [component][centre], or null

  struct PairSlopes {
    T by_cosine, by_first, by_second;  // the last two along the edges' lengths
  };

  struct alignas(16) EdgeSlopes {
    Vec3<T> by_direction;
    T by_distance;
  };

  struct Scratch {
    Ray<T>* rays;        // [near edge]
    Sloped<T>* cutoffs;  // [near edge]
    int* kinds;          // [near edge]: its element's index among the tile's near ones
    EdgeSlopes* slopes;  // [near edge]
    PairSlopes* pairs;   // [pair of the batch]
  };

  template <class Space>
  ANI_INLINE Scratch lay_out(Space& space) const {
    const int near_edges = chunk.capacity.near_edges;
    return {space.template take<Ray<T>>(near_edges), space.template take<Sloped<T>>(near_edges),
            space.template take<int>(near_edges), space.template take<EdgeSlopes>(near_edges),
            space.template take<PairSlopes>(larger(batch, near_edges))};
  }
  int scratch_bytes() const { return measure_scratch(*this); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const Centre centre = chunk.centres[index];
    Totals totals{};
    if (centre.element != no_element) {
      const int row = chunk.tiling.row_of(centre);
      const Gradient gradient{BlockSet(model.layout, chunk.tiling.shells_of_row(row)), chunk.features[row]};
      const Scratch scratch = cut_scratch(*this, team);
      const int near_edges = chunk.shell_starts[index][model.layout.elements];
      const int edges = chunk.shell_starts[index][2 * model.layout.elements];

      load_near_edges(team, index, near_edges, gradient.blocks, scratch);
      team.barrier();
      differentiate_angular(team, near_edges, gradient, scratch);
      for (int edge = team.rank(); edge < edges; edge += team.size()) {
        const Edge<T> stored = chunk.edges[index][edge];
        const EdgeSlopes angular = edge < near_edges ? scratch.slopes[edge] : EdgeSlopes{};
        const int element = chunk.edge_elements[index][edge];
        tally(team, centre.atom, stored, complete(centre, element, stored.vector, angular, gradient), totals);
      }
    }
    store_totals(team, index, centre.atom, totals);
  }

 private:
  struct Gradient {
    BlockSet blocks;
    const T* by_features;
  };

  // One thread's share of what goes to the centre.
  struct Totals {
    Fixed force[3];
    T virial[virial_size];
  };

  template <class Team>
  ANI_INLINE void load_near_edges(const Team& team, int index, int count, const BlockSet& blocks,
                                  const Scratch& scratch) const {
    for (int edge = team.rank(); edge < count; edge += team.size()) {
      const Edge<T> stored = chunk.edges[index][edge];
      const Ray<T> ray = ray_along(stored.vector);
      scratch.rays[edge] = ray;
      scratch.cutoffs[edge] = cutoff_function(ray.r, model.angular_cutoff);
      scratch.kinds[edge] = blocks.near.index_of(chunk.edge_elements[index][edge]);
      scratch.slopes[edge] = {};
    }
  }

  // A batch is whole rounds of pairs, so that an edge knows where its own two of each round are.
  template <class Team>
  ANI_INLINE void differentiate_angular(const Team& team, int n, const Gradient& gradient,
                                        const Scratch& scratch) const {
    if (n < 2) return;
    const int rounds = larger(1, batch / n);
    for (int first_round = 0; first_round * n < pair_count(n); first_round += rounds) {
      const int pairs = smaller(rounds * n, pair_count(n) - first_round * n);
      for (int pair = team.rank(); pair < pairs; pair += team.size()) {
        const int j = pair % n;
        scratch.pairs[pair] =
            differentiate_pair(j, ring_after(j, first_round + pair / n, n), gradient, scratch);
      }
      team.barrier();
      for (int edge = team.rank(); edge < n; edge += team.size()) {
        EdgeSlopes slopes = scratch.slopes[edge];
        const auto add = [&](T by_distance, T by_cosine, int other) {
          const Ray<T> ray = scratch.rays[other];
          slopes.by_distance += by_distance;
          slopes.by_direction += by_cosine * ray.direction;
        };
        for (int first = 0, round = first_round; first < pairs; first += n, ++round) {
          const PairSlopes* of_round = scratch.pairs + first;
          const int before = ring_before(edge, round, n);
          if (first + edge < pairs) {
            add(of_round[edge].by_first, of_round[edge].by_cosine, ring_after(edge, round, n));
          }
          if (first + before < pairs) add(of_round[before].by_second, of_round[before].by_cosine, before);
        }
        scratch.slopes[edge] = slopes;
      }
      team.barrier();
    }
  }

  ANI_INLINE PairSlopes differentiate_pair(int j, int k, const Gradient& gradient,
                                           const Scratch& scratch) const {
    const Ray<T> ray_j = scratch.rays[j];
    const Ray<T> ray_k = scratch.rays[k];
    const T* block =
        gradient.by_features + gradient.blocks.angular_offset(scratch.kinds[j], scratch.kinds[k]);
    const Angle<T> theta = damped_angle(dot(ray_j.direction, ray_k.direction));
    const T mean = T(0.5) * (ray_j.r + ray_k.r);

    // The pair's terms, weighted by the features' gradient, before the cutoff functions.
    T value = 0, by_mean = 0, by_cosine = 0;
    for (int section = 0; section < model.section_count; section += 4) {
      const Quad<Angle<T>> angles = quad_at(model.sections + section);
      Sloped<T> sections[4];
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) sections[i] = section_term(theta, angles.at[i], model.zeta);
      for (int first = 0; first < model.shift_count; first += 4) {
        const Quad<T> shifts = quad_at(model.angular_shifts + first);
        ANI_UNROLL
        for (int shift = 0; shift < 4; ++shift) {
          const Quad<T> weights = quad_at(block + (first + shift) * model.section_count + section);
          Sloped<T> angular{0, 0};
          ANI_UNROLL
          for (int i = 0; i < 4; ++i) {
            angular.value += weights.at[i] * sections[i].value;
            angular.slope += weights.at[i] * sections[i].slope;
          }
          const Sloped<T> radial = gaussian(mean, shifts.at[shift], model.angular_eta);
          value += radial.value * angular.value;
          by_mean += radial.slope * angular.value;
          by_cosine += radial.value * angular.slope;
        }
      }
    }
    const Sloped<T> fj = scratch.cutoffs[j];
    const Sloped<T> fk = scratch.cutoffs[k];
    const Sloped<T> along_edge{value, T(0.5) * by_mean};
    return {T(angular_factor) * by_cosine * fj.value * fk.value,
            T(angular_factor) * (along_edge * fj).slope * fk.value,
            T(angular_factor) * (along_edge * fk).slope * fj.value};
  }

  // Adds the radial terms and the repulsion, and returns the edge's gradient in kcal/mol/A.
  ANI_INLINE Vec3<T> complete(const Centre& centre, int element, const Vec3<T>& vector,
                              const EdgeSlopes& angular, const Gradient& gradient) const {
    const Ray<T> ray = ray_along(vector);
    const T* block = gradient.by_features + gradient.blocks.radial_offset(element);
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
    T by_distance = member_weight * (radial + angular.by_distance);
    if (model.repulsion != nullptr)
      by_distance += edge_repulsion(model, centre.element, element, ray.r).slope;
    return T(kcal_per_hartree) *
           edge_gradient(ray.direction, ray.r, by_distance, member_weight * angular.by_direction);
  }

  template <class Team>
  ANI_INLINE void tally(const Team& team, int centre, const Edge<T>& edge, const Vec3<T>& gradient,
                        Totals& totals) const {
    if (!is_summable(gradient)) {
      chunk.report->mark_bad(team, centre);
      return;
    }
    if (sums.forces.data != nullptr) {
      tally_forces(centre, edge.neighbor, gradient, [&](int atom, int component, T value) {
        if (atom == centre) {
          totals.force[component] += to_fixed(value);
        } else {
          team.atomic_add(&sums.forces[atom][component], to_fixed(value));
        }
      });
    }
    const EdgeVirial<T> virial = edge_virial(edge.vector, gradient);
    ANI_UNROLL
    for (int c = 0; c < virial_size; ++c) totals.virial[c] += virial.component[c];

    const auto add_to = [&team](Matrix<Fixed> array) {
      return [&team, array](int atom, int c, T value) { team.atomic_add(&array[atom][c], to_fixed(value)); };
    };
    if (sums.virials.data != nullptr) tally_atom_virials(centre, edge.neighbor, virial, add_to(sums.virials));
    if (sums.centroid_virials.data != nullptr) {
      tally_centroid_virials(edge.neighbor, virial, add_to(sums.centroid_virials));
    }
  }

  template <class Team>
  ANI_INLINE void store_totals(const Team& team, int index, int centre, const Totals& totals) const {
    if (sums.forces.data != nullptr) {
      ANI_UNROLL
      for (int c = 0; c < 3; ++c) {
        const Fixed force = team.sum(totals.force[c]);
        if (team.rank() == 0) team.atomic_add(&sums.forces[centre][c], force);
      }
    }
    if (virials.data != nullptr) {
      ANI_UNROLL
      for (int c = 0; c < virial_size; ++c) {
        const T virial = team.sum(totals.virial[c]);
        if (team.rank() == 0) virials[c][chunk.first_centre + index] = virial;
      }
    }
  }
};

}  // namespace ani::gpu
