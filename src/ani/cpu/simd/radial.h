// Radial features and their gradients. A pack holds several edges to one element.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/gaussian_series.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/cpu/simd/packed_layout.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class RadialStage {
 public:
  explicit RadialStage(const Model& model)
      : layout_(model), gaussians_(model.radial.shifts, model.radial.eta, model.cutoff()) {}

  HWY_NOINLINE void forward(const Edges<Real>& edges, int row, BlockRows<Real>& blocks, Real* features) {
    constexpr int shifts = radial_multiple<Real>;
    for (const EdgeGroup group : edges.groups) {
      Real* block = features + blocks.add(layout_.radial_block(group.element), row);
      for (int first = 0; first < layout_.radial_width; first += shifts) {
        Pack<Real, shifts> totals(0);
        for (int edge = group.begin; edge < group.end; edge += lanes<Real>) {
          const Mask<Real> in_group = first_lanes<Real>(group.end - edge);
          const P r = keep(in_group, load(edges.r + edge));
          const P weight = keep(in_group, P(radial_factor) * load(edges.radial_fc.value + edge));
          totals += gaussians_.template values<shifts>(r, first, weight);
        }
        ANI_UNROLL
        for (int n = 0; n < shifts; n += lanes<Real>)
          store(sums(slice<lanes<Real>>(totals, n)), block + first + n);
      }
    }
  }

  // Sets by_distance. What a group stores past its end, the next one overwrites.
  HWY_NOINLINE void backward(const Edges<Real>& edges, const Real* by_features,
                             const EdgeSlopes<Real>& slopes) {
    for (const EdgeGroup group : edges.groups) {
      const Real* by_block = by_features + layout_.offset(layout_.radial_block(group.element));
      for (int edge = group.begin; edge < group.end; edge += lanes<Real>) {
        const P r = load(edges.r + edge);
        Sloped<P> total{P(0), P(0)};
        for (int first = 0; first < layout_.radial_width; first += long_run) {
          const auto by_feature = broadcast<long_run>(by_block + first);
          const auto terms = gaussians_.template values<long_run>(r, first, P(1));
          total.value += inner(by_feature, terms);
          total.slope += inner(by_feature * gaussians_.template log_slopes<long_run>(r, first), terms);
        }
        const Sloped<P> fc{load(edges.radial_fc.value + edge), load(edges.radial_fc.slope + edge)};
        store(P(radial_factor) * (total * fc).slope, slopes.by_distance + edge);
      }
    }
  }

 private:
  using P = Pack<Real>;

  PackedLayout<Real> layout_;
  GaussianSeries<Real> gaussians_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
