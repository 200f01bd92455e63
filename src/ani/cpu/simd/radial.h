// Radial features and their gradients. A pack holds one edge's shifts.
#pragma once

#include <vector>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/packed_layout.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class RadialStage {
 public:
  explicit RadialStage(const Model& model)
      : layout_(model),
        eta_(model.radial.eta),
        shifts_(model.radial.shifts.begin(), model.radial.shifts.end()),
        fc_(model.radial.cutoff) {
    shifts_.resize(layout_.radial_width);
  }

  HWY_NOINLINE void forward(const Edges<Real>& edges, int row, BlockRows<Real>& blocks, Real* features) {
    fc_.template fill<false>(edges);
    const P eta(eta_);
    for (const EdgeGroup& group : edges.groups) {
      Real* block = features + blocks.add(layout_.radial_block(group.element), row);
      for (int column = 0; column < layout_.radial_width; column += lanes<Real>) {
        const P shifts = load(&shifts_[column]);
        P total{};
        for (int edge = group.begin; edge < group.end; ++edge) {
          total += gaussian(P(edges.r[edge]), shifts, eta).value * P(fc_.values[edge]);
        }
        store(P(radial_factor) * total, block + column);
      }
    }
  }

  // Sets by_distance.
  HWY_NOINLINE void backward(const Edges<Real>& edges, const Real* by_features,
                             const EdgeSlopes<Real>& slopes) {
    fc_.template fill<true>(edges);
    by_shift_.grow_to(edges.count + lanes<Real>);
    P* by_shift = by_shift_.data();
    const Real *r = edges.r, *fc = fc_.values.data(), *fc_slope = fc_.slopes.data();
    const P eta(eta_);
    for (const EdgeGroup group : edges.groups) {
      const Real* block = by_features + layout_.offset(layout_.radial_block(group.element));
      for (int column = 0; column < layout_.radial_width; column += lanes<Real>) {
        const P shifts = load(&shifts_[column]);
        const P weight = P(radial_factor) * load(block + column);
        for (int edge = group.begin; edge < group.end; ++edge) {
          const P slope =
              weight * (gaussian(P(r[edge]), shifts, eta) * Sloped<P>{P(fc[edge]), P(fc_slope[edge])}).slope;
          by_shift[edge] = column == 0 ? slope : by_shift[edge] + slope;
        }
      }
    }
    for (int edge = 0; edge < edges.count; edge += lanes<Real>)
      store(sums(by_shift + edge), slopes.by_distance + edge);
  }

 private:
  using P = Pack<Real>;

  PackedLayout<Real> layout_;
  Real eta_;
  std::vector<Real> shifts_;
  CutoffTable<Real> fc_;
  AlignedArray<P> by_shift_;  // [edge]
};

}  // namespace ani::cpu::HWY_NAMESPACE
