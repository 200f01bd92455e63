// Angular features and their gradients. A feature is a sum over triples, which are a centre and two of its
// edges, of one section's term times one shift's Gaussian.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/batches.h"
#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/gaussian_table.h"
#include "ani/cpu/simd/packed_layout.h"
#include "ani/cpu/simd/section_table.h"
#include "ani/cpu/simd/triples.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class AngularStage {
 public:
  explicit AngularStage(const Model& model)
      : layout_(model),
        like_(model.angular.cutoff),
        unlike_(model.angular.cutoff),
        gaussians_(model.angular.shifts, layout_.shifts, model.angular.eta, model.angular.cutoff.radius),
        sections_(model.angular, layout_.sections) {
    block_.grow_to(layout_.angular_width);
  }

  // `features` has a spare row after the chunk's last.
  HWY_NOINLINE void forward(const ChunkEdges<Real>& edges, BlockRows<Real>& rows, Matrix<Real> features) {
    list_blocks(edges, rows, features.stride);
    for (Batches<Real>* batches : {&like_, &unlike_}) {
      batches->arrange(edges.rows() * features.stride);
      for (const Batch<Real>& batch : batches->all()) {
        batches->gather(batch, edges.vectors());
        sum_features(batch, features.data);
      }
    }
  }

  HWY_NOINLINE void backward(const ChunkEdges<Real>& edges, const Real* by_features) {
    for (const Batches<Real>* batches : {&like_, &unlike_}) {
      for (const Batch<Real>& batch : batches->all()) {
        const EdgeSlopes<Real>* slopes = differentiate(batch, by_features);
        batches->scatter(batch, edges.gradients(), [&](int edge) ANI_LAMBDA {
          const EdgeSlopes<Real>& slope = slopes[edge];
          return edge_gradient(batch.direction(edge), batch.r[edge], slope.by_distance, slope.by_direction);
        });
      }
    }
  }

  std::size_t memory_bytes() const { return total_bytes(like_, unlike_, block_, slopes_); }

 private:
  using P = Pack<Real>;
  using Four = Pack<Real, 4>;

  ANI_INLINE void list_blocks(const ChunkEdges<Real>& edges, BlockRows<Real>& rows, std::ptrdiff_t stride) {
    like_.clear();
    unlike_.clear();
    near_.resize(layout_.elements);
    for (int row = 0; row < edges.rows(); ++row) {
      int count = 0;
      for (const EdgeGroup& group : edges.groups(row)) {
        near_[count] = group;
        count += group.near().size() > 0 ? 1 : 0;
      }
      const auto place = [&](int a, int b) ANI_LAMBDA {
        return row * stride + rows.add(layout_.angular_block(near_[a].element, near_[b].element), row);
      };
      for (int a = 0; a < count; ++a) {
        if (near_[a].near().size() > 1) like_.add({place(a, a), {near_[a].near()}});
        for (int b = a + 1; b < count; ++b) {
          const bool a_is_longer = near_[a].near().size() > near_[b].near().size();
          unlike_.add({place(a, b), {near_[a_is_longer ? a : b].near(), near_[a_is_longer ? b : a].near()}});
        }
      }
    }
  }

  // Calls visit(feature, scale) for every four features of a block, which share a shift.
  template <class Visit>
  ANI_INLINE void for_each_quad(Visit visit) const {
    for (int shift = 0; shift < layout_.shifts; ++shift) {
      const Four scale = repeat<4>(P(angular_factor) * gaussians_.scale(shift));
      for (int section = 0; section < layout_.sections; section += 4)
        visit(layout_.angular_column(shift, section), scale);
    }
  }

  HWY_NOINLINE void sum_features(const Batch<Real> batch, Real* features) {
    P* totals = block_.data();
    std::fill_n(totals, layout_.angular_width, P(0));
    for (Triples<Real> triples(batch); triples.next();) {
      gaussians_.fill(triples.mean_r, triples.size);
      sections_.fill_weighted(triples.theta, triples.weight, triples.size);
      add_products(triples.size);
    }
    for_each_quad([&](int feature, const Four& scale) ANI_LAMBDA {
      batch.store_features(scale * load<4>(totals + feature), features, feature);
    });
  }

  HWY_NOINLINE void add_products(int size) {
    constexpr int shifts = has_32_registers ? 4 : 2;
    const PackedLayout<Real> layout = layout_;
    const Column<Real>* terms = sections_.values();
    const Column<Real>* gaussians = gaussians_.values();
    for (int section = 0; section < layout.sections; section += 4) {
      for (int shift = 0; shift < layout.shifts; shift += shifts) {
        Pack<Real, 4 * shifts> sums(0);
        for (int index = 0; index < size; ++index) {
          sums += cycle<shifts>(across<4>(terms + section, index)) *
                  repeat<4>(across<shifts>(gaussians + shift, index));
        }
        P* totals = &block_[layout.angular_column(shift, section)];
        store(load<4 * shifts>(totals) + sums, totals);
      }
    }
  }

  HWY_NOINLINE const EdgeSlopes<Real>* differentiate(const Batch<Real> batch, const Real* by_features) {
    slopes_.grow_to(batch.size());
    std::fill_n(slopes_.data(), batch.size(), EdgeSlopes<Real>{P(0), {P(0), P(0), P(0)}});
    P* by_block = block_.data();
    for_each_quad([&](int feature, const Four& scale) ANI_LAMBDA {
      store(scale * batch.load_features(by_features, feature), by_block + feature);
    });
    for (Triples<Real> triples(batch); triples.next();) {
      gaussians_.fill(triples.mean_r, triples.size);
      sections_.fill_with_slopes(triples.theta, triples.size);
      TripleSlopes<Real> slopes;
      for (int section = 0; section < layout_.sections; section += 4) add_slopes(triples, section, slopes);
      triples.pass_to_edges(slopes, slopes_.data());
    }
    return slopes_.data();
  }

  // Four sections' share.
  HWY_NOINLINE void add_slopes(const Triples<Real>& triples, int section, TripleSlopes<Real>& slopes) const {
    const P* by_block = &block_[layout_.angular_column(0, section)];
    const auto put = [section](P& total, const P& part)
                         ANI_LAMBDA { total = section == 0 ? part : total + part; };
    for (std::ptrdiff_t index = 0; index < triples.size; ++index) {
      const Sloped<Four> shifts = gaussians_.template weighted_sum<1>(
          triples.mean_r, index,
          [&](std::ptrdiff_t shift) ANI_LAMBDA { return load<4>(by_block + 4 * shift); });
      const Four values = across<4>(sections_.values() + section, index);
      put(slopes.by_cosine[index], inner(across<4>(sections_.slopes() + section, index), shifts.value));
      put(slopes.by_mean_r[index], inner(values, shifts.slope));
      put(slopes.by_weight[index], inner(values, shifts.value));
    }
  }

  PackedLayout<Real> layout_;
  Batches<Real> like_, unlike_;  // by whether a block's two elements are the same
  GaussianTable<Real> gaussians_;
  SectionTable<Real> sections_;
  std::vector<EdgeGroup> near_;            // one centre's groups that have edges within the angular cutoff
  AlignedArray<P> block_;                  // a batch's features, or the energy's slopes along them
  AlignedArray<EdgeSlopes<Real>> slopes_;  // [the batch's edge]
};

}  // namespace ani::cpu::HWY_NAMESPACE
