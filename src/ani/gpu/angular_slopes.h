// The force stage's derivatives of one centre's angular features.
#pragma once

#include <cstdint>

#include "ani/gpu/chunk.h"
#include "ani/gpu/pair_ring.h"
#include "ani/terms.h"

namespace ani::gpu {

// One centre's dE/dG, summed over the members.
template <class T>
struct FeatureGradient {
  BlockSet blocks;
  const T* by_features;
};

template <class T>
struct alignas(16) EdgeSlopes {
  Vec3<T> by_direction;
  T by_distance;
};

// A thread per pair of near edges finds the pair's three derivatives, and then a thread per edge gathers
// those of its own pairs. Nothing is added in an order that could vary.
template <class T>
class AngularSlopes {
 public:
  struct PairSlopes {
    T by_cosine, by_first, by_second;  // the last two along the edges' lengths
  };

  struct Scratch {
    Ray<T>* rays;           // [near edge]
    Sloped<T>* cutoffs;     // [near edge]
    int* kinds;             // [near edge]: its element's index among the tile's near ones
    EdgeSlopes<T>* slopes;  // [near edge]
    PairSlopes* pairs;      // [pair of the batch]
  };

  template <class Space>
  ANI_INLINE static Scratch lay_out(Space& space, int near_edges) {
    return {space.template take<Ray<T>>(near_edges), space.template take<Sloped<T>>(near_edges),
            space.template take<int>(near_edges), space.template take<EdgeSlopes<T>>(near_edges),
            space.template take<PairSlopes>(larger(batch, near_edges))};
  }

  ANI_INLINE AngularSlopes(const Featurizer<T>& model, const FeatureGradient<T>& gradient,
                           const Scratch& scratch)
      : model_(model), gradient_(gradient), scratch_(scratch) {}

  // The whole team must call this. Returns the slopes of the `count` near edges, in scratch.
  template <class Team>
  ANI_INLINE const EdgeSlopes<T>* find(const Team& team, const Edge<T>* edges, const std::uint8_t* elements,
                                       int count) const {
    for (int edge = team.rank(); edge < count; edge += team.size()) {
      const Edge<T> stored = edges[edge];
      const Ray<T> ray = ray_along(stored.vector);
      scratch_.rays[edge] = ray;
      scratch_.cutoffs[edge] = cutoff_function(ray.r, model_.angular_cutoff);
      scratch_.kinds[edge] = gradient_.blocks.near.index_of(elements[edge]);
      scratch_.slopes[edge] = {};
    }
    team.barrier();
    differentiate(team, count);
    return scratch_.slopes;
  }

 private:
  static constexpr int batch = 192;  // pairs: all those of 20 edges, which is most centres of a liquid

  // A batch is whole rounds of pairs, so that an edge knows where its own two of each round are.
  template <class Team>
  ANI_INLINE void differentiate(const Team& team, int n) const {
    if (n < 2) return;
    const int rounds = larger(1, batch / n);
    for (int first_round = 0; first_round * n < pair_count(n); first_round += rounds) {
      const int pairs = smaller(rounds * n, pair_count(n) - first_round * n);
      for (int pair = team.rank(); pair < pairs; pair += team.size()) {
        const int j = pair % n;
        scratch_.pairs[pair] = differentiate_pair(j, ring_after(j, first_round + pair / n, n));
      }
      team.barrier();
      for (int edge = team.rank(); edge < n; edge += team.size()) {
        EdgeSlopes<T> slopes = scratch_.slopes[edge];
        const auto add = [&](T by_distance, T by_cosine, int other) {
          const Ray<T> ray = scratch_.rays[other];
          slopes.by_distance += by_distance;
          slopes.by_direction += by_cosine * ray.direction;
        };
        for (int first = 0, round = first_round; first < pairs; first += n, ++round) {
          const PairSlopes* of_round = scratch_.pairs + first;
          const int before = ring_before(edge, round, n);
          if (first + edge < pairs) {
            add(of_round[edge].by_first, of_round[edge].by_cosine, ring_after(edge, round, n));
          }
          if (first + before < pairs) add(of_round[before].by_second, of_round[before].by_cosine, before);
        }
        scratch_.slopes[edge] = slopes;
      }
      team.barrier();
    }
  }

  ANI_INLINE PairSlopes differentiate_pair(int j, int k) const {
    const Ray<T> ray_j = scratch_.rays[j];
    const Ray<T> ray_k = scratch_.rays[k];
    const T* block =
        gradient_.by_features + gradient_.blocks.angular_offset(scratch_.kinds[j], scratch_.kinds[k]);
    const Angle<T> theta = damped_angle(dot(ray_j.direction, ray_k.direction));
    const T mean = T(0.5) * (ray_j.r + ray_k.r);

    // The pair's terms, weighted by the features' gradient, before the cutoff functions.
    T value = 0, by_mean = 0, by_cosine = 0;
    for (int section = 0; section < model_.section_count; section += 4) {
      const Quad<Angle<T>> angles = quad_at(model_.sections + section);
      Sloped<T> sections[4];
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) sections[i] = section_term(theta, angles.at[i], model_.zeta);
      for (int first = 0; first < model_.shift_count; first += 4) {
        const Quad<T> shifts = quad_at(model_.angular_shifts + first);
        ANI_UNROLL
        for (int shift = 0; shift < 4; ++shift) {
          const Quad<T> weights = quad_at(block + (first + shift) * model_.section_count + section);
          Sloped<T> angular{0, 0};
          ANI_UNROLL
          for (int i = 0; i < 4; ++i) {
            angular.value += weights.at[i] * sections[i].value;
            angular.slope += weights.at[i] * sections[i].slope;
          }
          const Sloped<T> radial = gaussian(mean, shifts.at[shift], model_.angular_eta);
          value += radial.value * angular.value;
          by_mean += radial.slope * angular.value;
          by_cosine += radial.value * angular.slope;
        }
      }
    }
    const Sloped<T> fj = scratch_.cutoffs[j];
    const Sloped<T> fk = scratch_.cutoffs[k];
    const Sloped<T> along_edge{value, T(0.5) * by_mean};
    return {T(angular_factor) * by_cosine * fj.value * fk.value,
            T(angular_factor) * (along_edge * fj).slope * fk.value,
            T(angular_factor) * (along_edge * fk).slope * fj.value};
  }

  const Featurizer<T>& model_;
  const FeatureGradient<T>& gradient_;
  Scratch scratch_;
};

}  // namespace ani::gpu
