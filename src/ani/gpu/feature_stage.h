#pragma once

#include "ani/gpu/angular_terms.h"
#include "ani/gpu/chunk.h"
#include "ani/gpu/pair_ring.h"
#include "ani/terms.h"

namespace ani::gpu {

// A team per centre: writes its row of features, for the blocks of its tile.
//
// An angular term is a shift's factor times a section's. So a thread per pair of edges computes the few
// factors, which are costly, and then a thread per feature sums their products over the pairs.
template <class T, class Terms = AnyAngularTerms<T>>
struct FeatureStage {
  static constexpr const char* name = "features";
  static constexpr int batch = 32;                 // pairs
  static constexpr int step = 8;                   // pairs that are summed without a test for the last
  static constexpr int factor_stride = batch + 4;  // keeps the factors' quads in different banks

  Featurizer<T> model;
  Chunk<T> chunk;
  Terms terms = {};

  struct alignas(2 * sizeof(T)) RadialEdge {
    T r, weight;
  };

  struct Scratch {
    int* starts;         // [shell]
    RadialEdge* radial;  // [edge]
    Ray<T>* rays;        // [near edge]
    T* cutoffs;          // [near edge]
    T* shift_factors;    // [shift][pair of the batch]
    T* section_factors;  // [section][pair of the batch]
    T* sums;             // [feature of a block]
  };

  template <class Space>
  ANI_INLINE Scratch lay_out(Space& space) const {
    return {space.template take<int>(2 * model.layout.elements + 1),
            space.template take<RadialEdge>(chunk.capacity.edges),
            space.template take<Ray<T>>(chunk.capacity.near_edges),
            space.template take<T>(chunk.capacity.near_edges),
            space.template take<T>(model.shift_count * factor_stride),
            space.template take<T>(model.section_count * factor_stride),
            space.template take<T>(model.layout.angular_width)};
  }
  int scratch_bytes() const { return measure_scratch(*this); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const Centre centre = chunk.centres[index];
    if (centre.element == no_element) return;
    const int row = chunk.tiling.row_of(centre);
    const BlockSet blocks(model.layout, chunk.tiling.feature_shells(model.layout, row));
    const Scratch scratch = cut_scratch(*this, team);

    load_edges(team, index, scratch);
    team.barrier();
    sum_radial(team, blocks, scratch, chunk.features[row]);
    const ElementSet own = near_elements(scratch);
    if (own.bits != blocks.near.bits) clear_angular(team, blocks, chunk.features[row]);
    for (ElementSet a = own; !a.is_empty(); a = a.rest()) {
      for (ElementSet b = a; !b.is_empty(); b = b.rest()) {
        const int offset =
            blocks.angular_offset(blocks.near.index_of(a.first()), blocks.near.index_of(b.first()));
        sum_angular(team, a.first(), b.first(), scratch, chunk.features[row] + offset);
      }
    }
  }

 private:
  ANI_INLINE ElementSet near_elements(const Scratch& scratch) const {
    ElementSet near{0};
    ANI_ROLLED
    for (int element = 0; element < model.layout.elements; ++element) {
      if (scratch.starts[element + 1] > scratch.starts[element]) near.bits |= 1U << element;
    }
    return near;
  }

  // For the blocks that the row stores and its centre lacks.
  template <class Team>
  ANI_INLINE void clear_angular(const Team& team, const BlockSet& blocks, T* features) const {
    ANI_ROLLED
    for (int feature = blocks.radial_size() + 4 * team.rank(); feature < blocks.size();
         feature += 4 * team.size()) {
      quad_at(features + feature) = {};
    }
    team.barrier();
  }

  template <class Team>
  ANI_INLINE void load_edges(const Team& team, int index, const Scratch& scratch) const {
    const int elements = model.layout.elements;
    const int* starts = chunk.shell_starts[index];
    const int near_edges = starts[elements];
    const int edges = starts[2 * elements];
    ANI_ROLLED
    for (int shell = team.rank(); shell <= 2 * elements; shell += team.size()) {
      scratch.starts[shell] = starts[shell];
    }
    for (int edge = team.rank(); edge < edges; edge += team.size()) {
      const Edge<T> stored = chunk.edges[index][edge];
      const Ray<T> ray = ray_along(stored.vector);
      scratch.radial[edge] = {ray.r, T(radial_factor) * cutoff_function(ray.r, model.radial_cutoff).value};
      if (edge < near_edges) {
        scratch.rays[edge] = ray;
        scratch.cutoffs[edge] = cutoff_function(ray.r, model.angular_cutoff).value;
      }
    }
  }

  template <class Team>
  ANI_INLINE void sum_radial(const Team& team, const BlockSet& blocks, const Scratch& scratch,
                             T* features) const {
    const int width = model.layout.radial_width;
    for (int feature = team.rank(); feature < blocks.radial_size(); feature += team.size()) {
      const int element = blocks.all[feature / width];
      const T shift = model.radial_shifts[feature % width];
      T sum = 0;
      for (int shell = element; shell < 2 * model.layout.elements; shell += model.layout.elements) {
        for (int edge = scratch.starts[shell]; edge < scratch.starts[shell + 1]; ++edge) {
          const RadialEdge radial = scratch.radial[edge];
          sum += gaussian(radial.r, shift, model.radial_eta).value * radial.weight;
        }
      }
      features[feature] = sum;
    }
  }

  template <class Team>
  ANI_INLINE void sum_angular(const Team& team, int a, int b, const Scratch& scratch, T* block) const {
    const int width = terms.shift_count(model) * terms.section_count(model);
    const int first_a = scratch.starts[a];
    const int first_b = scratch.starts[b];
    const int count_a = scratch.starts[a + 1] - first_a;
    const int pairs = a == b ? pair_count(count_a) : count_a * (scratch.starts[b + 1] - first_b);

    ANI_ROLLED
    for (int feature = team.rank(); feature < width; feature += team.size()) scratch.sums[feature] = 0;
    for (int first = 0; first < pairs; first += batch) {
      // The last batch is filled up to whole steps with its last pair, at no weight.
      const int slots = round_up(smaller(batch, pairs - first), step);
      for (int slot = team.rank(); slot < slots; slot += team.size()) {
        const auto [j, round] = ring_place(smaller(first + slot, pairs - 1), count_a);
        const int k = a == b ? ring_after(j, round, count_a) : round;
        write_factors(first_a + j, first_b + k, first + slot < pairs ? T(angular_factor) : T(0), slot,
                      scratch);
      }
      team.barrier();
      ANI_ROLLED
      for (int feature = team.rank(); feature < width; feature += team.size()) {
        scratch.sums[feature] += sum_products(feature, slots, scratch);
      }
      team.barrier();
    }
    ANI_ROLLED
    for (int feature = team.rank(); feature < width; feature += team.size()) {
      block[feature] = scratch.sums[feature];
    }
  }

  ANI_INLINE void write_factors(int j, int k, T factor, int slot, const Scratch& scratch) const {
    const Ray<T> ray_j = scratch.rays[j];
    const Ray<T> ray_k = scratch.rays[k];
    const T weight = factor * scratch.cutoffs[j] * scratch.cutoffs[k];
    const T mean = T(0.5) * (ray_j.r + ray_k.r);
    for (int first = 0; first < terms.shift_count(model); first += 4) {
      const Quad<T> shifts = terms.shifts(model, first);
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) {
        scratch.shift_factors[(first + i) * factor_stride + slot] =
            gaussian(mean, shifts.at[i], model.angular_eta).value;
      }
    }
    const Angle<T> theta = damped_angle(dot(ray_j.direction, ray_k.direction));
    for (int first = 0; first < terms.section_count(model); first += 4) {
      const Quad<Angle<T>> sections = terms.sections(model, first);
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) {
        scratch.section_factors[(first + i) * factor_stride + slot] =
            weight * terms.section(theta, sections.at[i], model.zeta).value;
      }
    }
  }

  ANI_INLINE T sum_products(int feature, int slots, const Scratch& scratch) const {
    const T* by_shift = scratch.shift_factors + feature / terms.section_count(model) * factor_stride;
    const T* by_section = scratch.section_factors + feature % terms.section_count(model) * factor_stride;
    T sum = 0;
    ANI_UNROLL
    for (int slot = 0; slot < batch; slot += 4) {
      if (slot % step == 0 && slot >= slots) break;
      const Quad<T> left = quad_at(by_shift + slot);
      const Quad<T> right = quad_at(by_section + slot);
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) sum += left.at[i] * right.at[i];
    }
    return sum;
  }
};

}  // namespace ani::gpu
