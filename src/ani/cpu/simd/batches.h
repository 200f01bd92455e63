// A chunk's feature blocks in batches, one block to a lane.
//
// A lane walks the edges of its own block, so no sum runs across lanes. Blocks with about as many edges share
// a batch, so few lanes idle, even where a centre has only one or two neighbours of each element.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/column.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

// One centre's block. Only the angular block of two different elements has a second, shorter run of edges.
struct FeatureBlock {
  std::ptrdiff_t place;  // of its first feature in the chunk's matrix
  Span runs[2];
};

// A batch's edges, as packs: first those of each lane's first run, then of its second. A lane whose run has
// ended gets edges past the cutoff, which add nothing.
template <class Real>
struct Batch {
  using P = Pack<Real>;
  static constexpr int arrays = 6;

  const FeatureBlock* blocks;  // [lane]
  int lengths[2];              // of the longest runs
  P *x, *y, *z;                // the direction
  P* r;                        // no more than the cutoff
  Sloped<P*> fc;

  ANI_INLINE int size() const { return lengths[0] + lengths[1]; }
  ANI_INLINE Vec3<P> direction(std::ptrdiff_t edge) const { return {x[edge], y[edge], z[edge]}; }

  // Features [first, first + 4) of each lane's block.
  ANI_INLINE Pack<Real, 4> load_features(const Real* matrix, int first) const {
    return load_quads<Real>([&](int lane) ANI_LAMBDA { return matrix + first + blocks[lane].place; });
  }
  ANI_INLINE void store_features(const Pack<Real, 4>& values, Real* matrix, int first) const {
    store_quads(values, [&](int lane) ANI_LAMBDA { return matrix + first + blocks[lane].place; });
  }
};

template <class Real>
class Batches {
 public:
  explicit Batches(const Cutoff& cutoff) : cutoff_(cutoff) {}

  void clear() { added_.clear(); }
  ANI_INLINE void add(const FeatureBlock& block) { added_.push_back(block); }

  // The last batch is filled up with blocks that have no edges and lie at `spare_place`.
  HWY_NOINLINE void arrange(std::ptrdiff_t spare_place) {
    sort_by_size();
    sorted_.resize(round_up(static_cast<int>(sorted_.size()), lanes<Real>), {spare_place, {}});
    batches_.resize(sorted_.size() / lanes<Real>);
    std::size_t packs = 0;
    for (std::size_t index = 0; index < batches_.size(); ++index) {
      Batch<Real>& batch = batches_[index];
      batch.blocks = &sorted_[index * lanes<Real>];
      for (const int run : {0, 1}) batch.lengths[run] = longest({batch.blocks, lanes<Real>}, run);
      packs += Batch<Real>::arrays * round_up(batch.size(), overlap);
    }
    memory_.grow_to(packs + most_overlap);
    P* next = memory_.data();
    for (Batch<Real>& batch : batches_) {
      for (P** array : {&batch.x, &batch.y, &batch.z, &batch.r, &batch.fc.value, &batch.fc.slope})
        *array = std::exchange(next, next + round_up(batch.size(), overlap));
    }
  }

  ANI_INLINE List<Batch<Real>> all() const { return batches_; }

  // Fills a batch's arrays.
  HWY_NOINLINE void gather(const Batch<Real> batch, const Quad<Real>* vectors) const {
    const P past_cutoff(2 * cutoff_.radius);
    for (int run = 0, edge = 0; edge < batch.size(); ++run) {
      Real sizes[lanes<Real>];
      ANI_UNROLL
      for (int lane = 0; lane < lanes<Real>; ++lane) sizes[lane] = batch.blocks[lane].runs[run].size();
      P remaining = load(sizes);
      for (int step = 0; step < batch.lengths[run]; ++step, ++edge, remaining = remaining - P(1)) {
        const Vec3<P> d = xyz(load_quads<Real>([&](int lane) ANI_LAMBDA {
          return (vectors + step)[batch.blocks[lane].runs[run].begin].data();
        }));
        const Mask<Real> in_run = remaining > P(0);
        batch.x[edge] = select(in_run, d.x, past_cutoff);
        batch.y[edge] = keep(in_run, d.y);
        batch.z[edge] = keep(in_run, d.z);
      }
    }
    normalise(batch);
  }

  // Adds gradient_of(edge) to the gradients of the chunk's edges.
  template <class Gradient>
  ANI_INLINE void scatter(const Batch<Real> batch, Quad<Real>* gradients, Gradient gradient_of) const {
    const P radius(cutoff_.radius);
    for (int run = 0, edge = 0; edge < batch.size(); ++run) {
      for (int step = 0; step < batch.lengths[run]; ++step, ++edge) {
        // An idle lane points at another block's edge, and must not pass a NaN of its own on to that.
        const Mask<Real> inside = radius > batch.r[edge];
        add_vectors(keep(inside, gradient_of(edge)), [&](int lane) ANI_LAMBDA {
          return gradients + step + batch.blocks[lane].runs[run].begin;
        });
      }
    }
  }

  std::size_t memory_bytes() const { return total_bytes(added_, sorted_, places_, batches_, memory_); }

 private:
  using P = Pack<Real>;
  static constexpr int overlap = 2;

  ANI_INLINE static int longest(List<FeatureBlock> blocks, int run) {
    int size = 0;
    for (const FeatureBlock& block : blocks) size = std::max(size, block.runs[run].size());
    return size;
  }

  // A counting sort, largest first. The first run's size goes up and down in turn, so that it never jumps.
  void sort_by_size() {
    const int longest_first = longest(added_, 0);
    const auto key = [&](const FeatureBlock& block) ANI_LAMBDA {
      const int first = block.runs[0].size(), second = block.runs[1].size();
      return second * (longest_first + 1) + (second % 2 == 0 ? first : longest_first - first);
    };
    places_.assign((longest(added_, 1) + 1) * (longest_first + 1), 0);
    for (const FeatureBlock& block : added_) ++places_[key(block)];
    std::exclusive_scan(places_.rbegin(), places_.rend(), places_.rbegin(), 0);
    sorted_.resize(added_.size());
    for (const FeatureBlock& block : added_) sorted_[places_[key(block)]++] = block;
  }

  ANI_INLINE void normalise(const Batch<Real>& batch) const {
    using Wide = Pack<Real, overlap>;
    const Cutoff cutoff = cutoff_;
    const Wide radius(cutoff.radius);
    for (int edge = 0; edge < batch.size(); edge += overlap) {
      const Vec3<Wide> d{load<overlap>(batch.x + edge), load<overlap>(batch.y + edge),
                         load<overlap>(batch.z + edge)};
      const Wide r = sqrt(dot(d, d));
      const Vec3<Wide> direction = reciprocal(r) * d;
      store(direction.x, batch.x + edge);
      store(direction.y, batch.y + edge);
      store(direction.z, batch.z + edge);
      store(select(r > radius, radius, r), batch.r + edge);
    }
    for (int edge = 0; edge < batch.size(); edge += overlap) {
      const Sloped<Wide> fc = cutoff_function(load<overlap>(batch.r + edge), cutoff);
      store(fc.value, batch.fc.value + edge);
      store(fc.slope, batch.fc.slope + edge);
    }
  }

  Cutoff cutoff_;
  std::vector<FeatureBlock> added_, sorted_;
  std::vector<int> places_;  // [key]
  std::vector<Batch<Real>> batches_;
  AlignedArray<P> memory_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
