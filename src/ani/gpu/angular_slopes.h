// The force stage's derivatives of one centre's angular features.
#pragma once

#include <cstdint>

#include "ani/gpu/angular_terms.h"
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
template <class T, class Terms>
class AngularSlopes {
 public:
  struct alignas(16) PairSlopes {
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

  ANI_INLINE AngularSlopes(const Featurizer<T>& model, const Terms& terms, const FeatureGradient<T>& gradient,
                           const Scratch& scratch)
      : model_(model), terms_(terms), gradient_(gradient), scratch_(scratch) {}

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
    const int most_rounds = larger(1, batch / n);
    for (int first_round = 0; first_round < n / 2; first_round += most_rounds) {
      const int rounds = smaller(most_rounds, n / 2 - first_round);
      const int pairs = pair_count(n) - first_round * n;  // with an even n, the last round is half empty
      for (int pair = team.rank(); pair < rounds * n; pair += team.size()) {
        const auto [j, round] = ring_place(pair, n);
        scratch_.pairs[pair] =
            pair < pairs ? differentiate_pair(j, ring_after(j, first_round + round, n)) : PairSlopes{};
      }
      team.barrier();
      for (int edge = team.rank(); edge < n; edge += team.size()) gather(edge, n, first_round, rounds);
      team.barrier();
    }
  }

  ANI_INLINE void gather(int edge, int n, int first_round, int rounds) const {
    EdgeSlopes<T> slopes = scratch_.slopes[edge];
    const auto add = [&](T by_distance, T by_cosine, int other) {
      const Ray<T> ray = scratch_.rays[other];
      slopes.by_distance += by_distance;
      slopes.by_direction += by_cosine * ray.direction;
    };
    ANI_ROLLED
    for (int round = 0; round < rounds; ++round) {
      const int before = ring_before(edge, first_round + round, n);
      const PairSlopes as_first = scratch_.pairs[round * n + edge],
                       as_second = scratch_.pairs[round * n + before];
      add(as_first.by_first, as_first.by_cosine, ring_after(edge, first_round + round, n));
      add(as_second.by_second, as_second.by_cosine, before);
    }
    scratch_.slopes[edge] = slopes;
  }

  ANI_INLINE PairSlopes differentiate_pair(int j, int k) const {
    const Ray<T> ray_j = scratch_.rays[j];
    const Ray<T> ray_k = scratch_.rays[k];
    const T* block =
        gradient_.by_features + gradient_.blocks.angular_offset(scratch_.kinds[j], scratch_.kinds[k]);
    const Angle<T> theta = damped_angle(dot(ray_j.direction, ray_k.direction));
    const T mean = T(0.5) * (ray_j.r + ray_k.r);

    // The pair's terms, weighted by the features' gradient, before the cutoff functions.
    T value = 0, moment = 0, by_cosine = 0;  // the moment is about the shifts
    for (int section = 0; section < terms_.section_count(model_); section += 4) {
      const Quad<Angle<T>> angles = terms_.sections(model_, section);
      Sloped<T> sections[4];
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) sections[i] = terms_.section(theta, angles.at[i], model_.zeta);
      for (int first = 0; first < terms_.shift_count(model_); first += 4) {
        const Quad<T> shifts = terms_.shifts(model_, first);
        ANI_UNROLL
        for (int shift = 0; shift < 4; ++shift) {
          const Quad<T> weights = quad_at(block + (first + shift) * terms_.section_count(model_) + section);
          Sloped<T> angular{0, 0};
          ANI_UNROLL
          for (int i = 0; i < 4; ++i) {
            angular.value += weights.at[i] * sections[i].value;
            angular.slope += weights.at[i] * sections[i].slope;
          }
          const T radial = gaussian(mean, shifts.at[shift], model_.angular_eta).value;
          const T term = radial * angular.value;
          value += term;
          moment += term * (mean - shifts.at[shift]);
          by_cosine += radial * angular.slope;
        }
      }
    }
    const Sloped<T> fj = scratch_.cutoffs[j];
    const Sloped<T> fk = scratch_.cutoffs[k];
    const Sloped<T> along_edge{value, T(0.5) * gaussian_log_slope(moment, T(0), model_.angular_eta)};
    return {T(angular_factor) * by_cosine * fj.value * fk.value,
            T(angular_factor) * (along_edge * fj).slope * fk.value,
            T(angular_factor) * (along_edge * fk).slope * fj.value};
  }

  const Featurizer<T>& model_;
  const Terms& terms_;
  const FeatureGradient<T>& gradient_;
  Scratch scratch_;
};

}  // namespace ani::gpu
