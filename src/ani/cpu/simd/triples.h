// Each centre's pairs of near edges, laid flat so that packs of them are full, and the way back to the edges.
#pragma once

#include <algorithm>
#include <vector>

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/lane_sums.h"

namespace ani::cpu::HWY_NAMESPACE {

// The triples of one pair of elements: whole packs, padded with triples of zero weight.
struct TripleBlock {
  int feature_block;
  Span broadcast, packed;  // the two runs of edges, which are the same for a like pair
  int begin, end;
};

// Of edges j and k: the cosine between them, their mean length, and angular_factor * fc_j * fc_k.
template <class Real>
struct TripleArrays {
  Real *cosine, *mean_r, *weight;
};

// The energy's derivatives with respect to that cosine, either edge's length, and fc_j * fc_k.
template <class Real>
struct TripleSlopes {
  int first;  // the triple at index 0
  Real *by_cosine, *by_r, *by_cutoffs;
};

template <class Real>
class Triples {
 public:
  explicit Triples(const Model& model) : layout_(model.layout()) {}

  void clear() {
    starts_.assign(1, {0, 0});
    blocks_.clear();
  }

  ANI_INLINE TripleArrays<Real> arrays() const { return {cosine_.data(), mean_r_.data(), weight_.data()}; }
  ANI_INLINE Span span(int row) const { return {starts_[row].triple, starts_[row + 1].triple}; }
  ANI_INLINE List<TripleBlock> blocks(int row) const {
    return {blocks_.data() + starts_[row].block, starts_[row + 1].block - starts_[row].block};
  }

  // Appends a row.
  HWY_NOINLINE void gather(const Edges<Real>& edges) {
    const int row = plan_blocks(edges.groups);
    for (AlignedArray<Real>* array : {&cosine_, &mean_r_, &weight_})
      array->grow_to(span(row).end + 2 * lanes<Real>);
    const TripleArrays<Real> triples = arrays();
    const Real *r = edges.r, *fc = edges.angular_fc.value;
    const Vectors<Real> direction = edges.direction;
    for (const TripleBlock block : blocks(row)) {
      // Each line is stored as a whole pack, and the next overwrites what it had too many.
      std::ptrdiff_t triple = block.begin;
      for (int k = block.packed.begin; k < block.packed.end; k += lanes<Real>) {
        const Vec3<P> direction_k = direction.load_at(k);
        const P half_r_k = P(0.5) * load(r + k);
        const P weight_k = P(angular_factor) * load(fc + k);
        for_each_line(block, k, [&](std::ptrdiff_t j, int length) ANI_LAMBDA {
          store(dot(direction.broadcast(j), direction_k), triples.cosine + triple);
          store(P(0.5) * P(r[j]) + half_r_k, triples.mean_r + triple);
          store(P(fc[j]) * weight_k, triples.weight + triple);
          triple += length;
        });
      }
      for (Real* array : {triples.cosine, triples.mean_r, triples.weight}) store(P(0), array + triple);
    }
  }

  ANI_INLINE TripleSlopes<Real> room_for_slopes(int row) {
    const Span triples = span(row);
    const Matrix<Real> rows = shape_as_matrix(slopes_memory_, 3, triples.end - triples.begin + lanes<Real>);
    return {triples.begin, rows[0], rows[1], rows[2]};
  }

  // Adds the triples' slopes to their edges'.
  HWY_NOINLINE void scatter(const Edges<Real>& edges, int row, const TripleSlopes<Real> triples,
                            const EdgeSlopes<Real> slopes) {
    const Real *fc = edges.angular_fc.value, *fc_slope = edges.angular_fc.slope;
    const Vectors<Real> direction = edges.direction;
    for (const TripleBlock block : blocks(row)) {
      std::ptrdiff_t triple = block.begin - triples.first;
      for (int k = block.packed.begin; k < block.packed.end; k += lanes<Real>) {
        const Mask<Real> in_run = first_lanes<Real>(block.packed.end - k);
        const Vec3<P> direction_k = keep(in_run, direction.load_at(k));
        const P fc_k = keep(in_run, load(fc + k));
        Vec3<P> by_direction_k{P(0), P(0), P(0)};
        P by_r_k(0), by_fc_k(0);
        for_each_line(block, k, [&](std::ptrdiff_t j, int length) ANI_LAMBDA {
          const Mask<Real> in_line = first_lanes<Real>(length);
          const P by_cosine = keep(in_line, load(triples.by_cosine + triple));
          const P by_r = keep(in_line, load(triples.by_r + triple));
          const P by_cutoffs = keep(in_line, load(triples.by_cutoffs + triple));
          triple += length;

          by_direction_k += by_cosine * direction.broadcast(j);
          by_r_k += by_r;
          by_fc_k += by_cutoffs * P(fc[j]);

          const Vec3<P> by_direction_j = by_cosine * direction_k;
          const P by_r_j = by_r + by_cutoffs * fc_k * P(fc_slope[j]);
          Real totals[4 + lanes<Real>];
          store_four_sums(join(by_direction_j.x, by_direction_j.y, by_direction_j.z, by_r_j), totals);
          slopes.by_direction.x[j] += totals[0];
          slopes.by_direction.y[j] += totals[1];
          slopes.by_direction.z[j] += totals[2];
          slopes.by_distance[j] += totals[3];
        });
        slopes.by_direction.store_at(k, slopes.by_direction.load_at(k) + by_direction_k);
        add_to(slopes.by_distance + k, keep(in_run, by_r_k + by_fc_k * load(fc_slope + k)));
      }
    }
  }

 private:
  using P = Pack<Real>;

  struct Start {
    int triple, block;
  };

  // A line pairs one edge j with the pack of edges from k on; in a like pair, only with those before j.
  template <class Visit>
  ANI_INLINE static void for_each_line(const TripleBlock& block, int k, Visit visit) {
    const bool is_like = block.broadcast.begin == block.packed.begin;
    const int longest = std::min(lanes<Real>, block.packed.end - k);
    int length = is_like ? 1 : longest;
    for (std::ptrdiff_t j = is_like ? k + 1 : block.broadcast.begin; j < block.broadcast.end; ++j) {
      visit(j, length);
      length = std::min(length + 1, longest);
    }
  }

  // Returns the new row.
  ANI_INLINE int plan_blocks(List<EdgeGroup> groups) {
    int begin = starts_.back().triple;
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
        blocks_.push_back({layout_.angular_block(a->element, b->element),
                           {fewer.begin, fewer.near_end},
                           {more.begin, more.near_end},
                           begin,
                           end});
        begin = end;
      }
    }
    starts_.push_back({begin, static_cast<int>(blocks_.size())});
    return static_cast<int>(starts_.size()) - 2;
  }

  FeatureLayout layout_;
  std::vector<Start> starts_;  // [row + 1]
  std::vector<TripleBlock> blocks_;
  AlignedArray<Real> cosine_, mean_r_, weight_;  // [the chunk's triple]
  AlignedArray<Real> slopes_memory_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
