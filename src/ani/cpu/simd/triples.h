// A centre's pairs of near edges, laid flat so that packs of them are full, and the way back to the edges.
#pragma once

#include <algorithm>
#include <vector>

#include "ani/cpu/simd/chunk_edges.h"

namespace ani::cpu::HWY_NAMESPACE {

// The triples of one pair of elements: whole packs, padded with triples of zero weight.
struct TripleBlock {
  int feature_block;
  Span broadcast, packed;  // the two runs of edges, which are the same for a like pair
  int begin, end;
};

template <class Real>
class Triples {
 public:
  // [triple]. The backward pass replaces each with the energy's gradient with respect to it.
  AlignedArray<Real> cosine, mean_r, weight;
  std::vector<TripleBlock> blocks;

  explicit Triples(const Model& model) : layout_(model.layout()), fc_(model.angular.cutoff) {}

  int size() const { return blocks.empty() ? 0 : blocks.back().end; }

  template <bool WithSlopes>
  HWY_NOINLINE void gather(const Edges<Real>& edges) {
    fc_.template fill<WithSlopes>(edges);
    plan_blocks(edges.groups);
    for (AlignedArray<Real>* array : {&cosine, &mean_r, &weight}) array->grow_to(size() + 2 * lanes<Real>);
    Real *cosines = cosine.data(), *means = mean_r.data(), *weights = weight.data();
    const Real *r = edges.r, *fc = fc_.values.data();
    const Vectors<Real> direction = edges.direction;
    for (const TripleBlock block : blocks) {
      // Each row is stored as a whole pack, and the next row overwrites what it had too many.
      int triple = block.begin;
      for (int k = block.packed.begin; k < block.packed.end; k += lanes<Real>) {
        const Vec3<P> direction_k = direction.load_at(k);
        const P half_r_k = P(0.5) * load(r + k);
        const P weight_k = P(angular_factor) * load(fc + k);
        for (int j = first_partner(block, k); j < block.broadcast.end; ++j) {
          store(dot(direction.broadcast(j), direction_k), cosines + triple);
          store(P(0.5) * P(r[j]) + half_r_k, means + triple);
          store(P(fc[j]) * weight_k, weights + triple);
          triple += row_length(block, j, k);
        }
      }
      for (Real* array : {cosines, means, weights}) store(P(0), array + triple);
    }
  }

  // Adds the triples' gradients to their edges.
  HWY_NOINLINE void scatter(const Edges<Real>& edges, const EdgeSlopes<Real> slopes) const {
    const Real *by_cosine = cosine.data(), *by_mean = mean_r.data(), *by_weight = weight.data();
    const Real *fc = fc_.values.data(), *fc_slope = fc_.slopes.data();
    const Vectors<Real> direction = edges.direction;
    for (const TripleBlock block : blocks) {
      int triple = block.begin;
      for (int k = block.packed.begin; k < block.packed.end; k += lanes<Real>) {
        const Mask<Real> in_run = first_lanes<Real>(block.packed.end - k);
        Vec3<P> direction_k = direction.load_at(k);
        direction_k = {keep(in_run, direction_k.x), keep(in_run, direction_k.y), keep(in_run, direction_k.z)};
        const P fc_k = keep(in_run, load(fc + k));
        Vec3<P> by_direction_k{};
        P by_r_k{}, by_fc_k{};
        for (int j = first_partner(block, k); j < block.broadcast.end; ++j) {
          const int length = row_length(block, j, k);
          const Mask<Real> in_row = first_lanes<Real>(length);
          const P along_cosine = keep(in_row, load(by_cosine + triple));
          const P along_r = keep(in_row, P(0.5) * load(by_mean + triple));
          const P along_fc = keep(in_row, P(angular_factor) * load(by_weight + triple));
          triple += length;

          by_direction_k += along_cosine * direction.broadcast(j);
          by_r_k += along_r;
          by_fc_k += along_fc * P(fc[j]);

          const Vec3<P> by_direction_j = along_cosine * direction_k;
          const P by_r_j = along_r + along_fc * fc_k * P(fc_slope[j]);
          Real totals[4 + lanes<Real>];
          store_four_sums({by_direction_j.x, by_direction_j.y, by_direction_j.z, by_r_j}, totals);
          slopes.by_direction.x[j] += totals[0];
          slopes.by_direction.y[j] += totals[1];
          slopes.by_direction.z[j] += totals[2];
          slopes.by_distance[j] += totals[3];
        }
        slopes.by_direction.store_at(k, slopes.by_direction.load_at(k) + by_direction_k);
        add_to(slopes.by_distance + k, keep(in_run, by_r_k + by_fc_k * load(fc_slope + k)));
      }
    }
  }

 private:
  using P = Pack<Real>;

  // A row pairs one edge j with a pack of edges from k on. In a like pair, only with those before j.
  ANI_INLINE static bool is_like(const TripleBlock& block) {
    return block.broadcast.begin == block.packed.begin;
  }
  ANI_INLINE static int first_partner(const TripleBlock& block, int k) {
    return is_like(block) ? k + 1 : block.broadcast.begin;
  }
  ANI_INLINE static int row_length(const TripleBlock& block, int j, int k) {
    return std::min(lanes<Real>, (is_like(block) ? j : block.packed.end) - k);
  }

  ANI_INLINE void plan_blocks(List<EdgeGroup> groups) {
    blocks.clear();
    int begin = 0;
    for (const EdgeGroup* a = groups.begin(); a != groups.end(); ++a) {
      const int count_a = a->near_end - a->begin;
      if (count_a == 0) continue;
      for (const EdgeGroup* b = a; b != groups.end(); ++b) {
        const int count_b = b->near_end - b->begin;
        const int count = a == b ? count_a * (count_a - 1) / 2 : count_a * count_b;
        if (count == 0) continue;
        const EdgeGroup& fewer = count_a < count_b ? *a : *b;
        const EdgeGroup& more = count_a < count_b ? *b : *a;
        const int end = begin + round_up(count, lanes<Real>);
        blocks.push_back({layout_.angular_block(a->element, b->element),
                          {fewer.begin, fewer.near_end},
                          {more.begin, more.near_end},
                          begin,
                          end});
        begin = end;
      }
    }
  }

  FeatureLayout layout_;
  CutoffTable<Real> fc_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
