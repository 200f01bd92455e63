// Radial features and their gradients.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/batches.h"
#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/gaussian_table.h"
#include "ani/cpu/simd/packed_layout.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class RadialStage {
 public:
  explicit RadialStage(const Model& model)
      : layout_(model),
        batches_(model.radial.cutoff),
        gaussians_(model.radial.shifts, layout_.radial_width, model.radial.eta, model.radial.cutoff.radius) {
    block_.grow_to(layout_.radial_width);
  }

  // `features` has a spare row after the chunk's last.
  HWY_NOINLINE void forward(const ChunkEdges<Real>& edges, BlockRows<Real>& rows, Matrix<Real> features) {
    batches_.clear();
    for (int row = 0; row < edges.rows(); ++row) {
      for (const EdgeGroup& group : edges.groups(row))
        batches_.add(
            {row * features.stride + rows.add(layout_.radial_block(group.element), row), {group.all()}});
    }
    batches_.arrange(edges.rows() * features.stride);
    for (const Batch<Real>& batch : batches_.all()) {
      batches_.gather(batch, edges.vectors());
      sum_features(batch, features.data);
    }
  }

  HWY_NOINLINE void backward(const ChunkEdges<Real>& edges, const Real* by_features) {
    for (const Batch<Real>& batch : batches_.all()) {
      const P* by_distance = differentiate(batch, by_features);
      batches_.scatter(batch, edges.gradients(),
                       [&](int edge) ANI_LAMBDA { return by_distance[edge] * batch.direction(edge); });
    }
  }

  std::size_t memory_bytes() const { return total_bytes(batches_, block_, by_distance_); }

 private:
  using P = Pack<Real>;
  using Four = Pack<Real, 4>;

  ANI_INLINE Four scales(int shift) const {
    return each<Real, 4>([&](int n) ANI_LAMBDA { return (P(radial_factor) * gaussians_.scale(shift + n)); });
  }

  HWY_NOINLINE void sum_features(const Batch<Real> batch, Real* features) {
    constexpr int together = 8;  // shifts
    const int width = layout_.radial_width;
    P* totals = block_.data();
    std::fill_n(totals, width, P(0));
    for (int first = 0; first < batch.size(); first += column_size) {
      const int size = std::min(column_size, batch.size() - first);
      gaussians_.fill(batch.r + first, size);
      for (int shift = 0; shift < width; shift += together) {
        Pack<Real, together> sums(0);
        for (int index = 0; index < size; ++index) {
          sums += repeat<together>(batch.fc.value[first + index]) *
                  across<together>(gaussians_.values() + shift, index);
        }
        store(load<together>(totals + shift) + sums, totals + shift);
      }
    }
    for (int shift = 0; shift < width; shift += 4)
      batch.store_features(scales(shift) * load<4>(totals + shift), features, shift);
  }

  // Returns dE/dr of the batch's edges.
  HWY_NOINLINE const P* differentiate(const Batch<Real> batch, const Real* by_features) {
    by_distance_.grow_to(round_up(batch.size(), 4));
    P *by_block = block_.data(), *by_distance = by_distance_.data();
    for (int shift = 0; shift < layout_.radial_width; shift += 4)
      store(scales(shift) * batch.load_features(by_features, shift), by_block + shift);
    for (int first = 0; first < batch.size(); first += column_size) {
      const int size = std::min(column_size, batch.size() - first);
      gaussians_.fill(batch.r + first, size);
      for (int index = 0; index < size; index += 4) {
        const int edge = first + index;
        const Sloped<Four> total = gaussians_.template weighted_sum<4>(
            batch.r + first, index, [&](std::ptrdiff_t shift) ANI_LAMBDA { return by_block[shift]; });
        const Sloped<Four> fc{load<4>(batch.fc.value + edge), load<4>(batch.fc.slope + edge)};
        store((total * fc).slope, by_distance + edge);
      }
    }
    return by_distance;
  }

  PackedLayout<Real> layout_;
  Batches<Real> batches_;
  GaussianTable<Real> gaussians_;
  AlignedArray<P> block_;        // [shift]: a batch's features, or the energy's slopes along them
  AlignedArray<P> by_distance_;  // [the batch's edge]
};

}  // namespace ani::cpu::HWY_NAMESPACE
