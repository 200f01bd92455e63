// From a chunk's features to its energies, and back to the features' gradients.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/pack_math.h"
#include "ani/cpu/simd/packed_network.h"
#include "ani/cpu/simd/product.h"
#include "ani/cpu/simd/transposed_product.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class NetworkStage {
 public:
  NetworkStage(const Model& model, MatrixPool<Real>& pool, int most_rows)
      : activation_(model.activation), alpha_(model.celu_alpha) {
    for (const Network& network : model.members.front()) {
      layers_.resize(std::max(layers_.size(), network.size() - 1));
      for (std::size_t layer = 0; layer + 1 < network.size(); ++layer)
        layers_[layer].width = std::max(layers_[layer].width, round_up(network[layer].outputs, lanes<Real>));
    }
    int widest = PackedLayout<Real>(model).size();
    for (Hidden& layer : layers_) {
      layer.values = pool.take(most_rows, layer.width);
      if (!is_celu()) layer.slopes = pool.take(most_rows, layer.width);
      widest = std::max(widest, layer.width);
    }
    zeros_.resize(widest);
    counting_.resize(widest / lanes<Real>);
    std::iota(counting_.begin(), counting_.end(), 0);
  }

  // Writes each row's energy in hartree. Leaves the last hidden layer's gradient, times `weight`, for
  // backward().
  HWY_NOINLINE void forward(PackedNetwork<Real>& network, const BlockRows<Real>& blocks,
                            Matrix<Real> features, double weight, double* energies) {
    const auto& packed = network.forward();
    const List<int> rows = blocks.common().rows;
    const int depth = static_cast<int>(packed.weights.size());
    queue_.clear();  // an exception may have left some
    for (int layer = 0; layer < depth; ++layer) {
      const Slab<Real>* weights = packed.weights[layer].data();
      layers_[layer].width = weights->strips * lanes<Real>;
      Product<Real> product{rows,
                            only_slab(),
                            {counting_.data(), weights->strips},
                            layer == 0 ? features : layers_[layer - 1].values,
                            weights,
                            {packed.biases[layer].data(), 0},
                            layers_[layer].values};
      if (layer == 0) add_rare_blocks(blocks, product);
      if (is_celu()) product.finish = Finish::celu;
      product.celu_alpha = alpha_;
      queue_.push_back(product);
      if (is_celu()) continue;
      run_queue(multiply<Real>);
      apply_gelu(layers_[layer], rows.size);
    }
    run_queue(multiply<Real>);
    read_out(packed, rows.size, layers_[depth - 1], weight, energies);
  }

  // Writes the gradient of the blocks that each row has, or adds to it. Hidden gradients replace the values.
  HWY_NOINLINE void backward(PackedNetwork<Real>& network, const BlockRows<Real>& blocks,
                             Matrix<Real> by_features, bool add) {
    const List<int> rows = blocks.common().rows;
    const bool one_copy = rows.size <= few_rows;
    const auto& weights = one_copy ? network.forward().weights : network.transposed();
    const auto run = one_copy ? multiply_transposed<Real> : multiply<Real>;
    const Matrix<const Real> zero{zeros_.data(), 0};
    const auto step_back = [&](int layer, const BlockGroup& group, Matrix<const Real> start,
                               Matrix<Real> output, Finish finish) HWY_ATTR {
      if (group.strips.size == 0) return;
      queue_.push_back({group.rows, one_copy ? group.blocks : only_slab(), group.strips,
                        layers_[layer].values, weights[layer].data(), start, output, finish, alpha_});
    };

    for (int layer = static_cast<int>(weights.size()) - 1; layer > 0; --layer) {
      const Hidden& below = layers_[layer - 1];
      const BlockGroup whole{rows, only_slab(), {counting_.data(), below.width / lanes<Real>}};
      step_back(layer, whole, zero, below.values, is_celu() ? Finish::times_celu_slope : Finish::nothing);
      if (is_celu()) continue;
      run_queue(run);
      apply_stored_slopes(below, rows.size);
    }
    const Matrix<const Real> start = add ? by_features : zero;
    step_back(0, blocks.common(), start, by_features, Finish::nothing);
    for (const BlockGroup& group : blocks.rare()) step_back(0, group, start, by_features, Finish::nothing);
    run_queue(run);
  }

 private:
  using P = Pack<Real>;

  static constexpr int rows_read_out = 4;  // together, to overlap their sums
  static_assert(vector_chunks.largest % rows_read_out == 0 && matrix_chunks.largest % rows_read_out == 0);

  struct Hidden {
    int width = 0;
    Matrix<Real> values, slopes;  // CELU stores no slopes
  };

  bool is_celu() const { return activation_ == Activation::celu; }
  List<int> only_slab() const { return {counting_.data(), 1}; }

  void run_queue(void (*run)(List<Product<Real>>)) {
    run(queue_);
    queue_.clear();
  }

  // Turns the first layer's product into what remains of it: the common blocks, on top of the rare ones.
  void add_rare_blocks(const BlockRows<Real>& blocks, Product<Real>& product) {
    if (!blocks.rare().empty()) {
      for (const int row : product.rows)
        std::copy_n(product.start[row], product.strips.size * lanes<Real>, product.output[row]);
      product.start = product.output;
    }
    for (const BlockGroup& group : blocks.rare()) {
      queue_.push_back(product);
      queue_.back().rows = group.rows;
      queue_.back().slabs = group.blocks;
    }
    product.slabs = blocks.common().blocks;
  }

  // GELU is too long to fuse into every tile, and its slope does not follow from its value.
  static void apply_gelu(const Hidden& layer, int rows) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < layer.width; column += lanes<Real>) {
        const Sloped<P> activated = gelu(load(layer.values[row] + column));
        store(activated.value, layer.values[row] + column);
        store(activated.slope, layer.slopes[row] + column);
      }
    }
  }

  static void apply_stored_slopes(const Hidden& layer, int rows) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < layer.width; column += lanes<Real>) {
        store(load(layer.values[row] + column) * load(layer.slopes[row] + column),
              layer.values[row] + column);
      }
    }
  }

  void read_out(const typename PackedNetwork<Real>::Forward& packed, int rows, const Hidden& last,
                double weight, double* energies) const {
    constexpr int together = rows_read_out;
    using Rows = Pack<Real, together>;
    const Matrix<Real> values = last.values, slopes = last.slopes;
    const Real* output_weights = packed.output_weights.data();
    const bool celu = is_celu();
    const double alpha = alpha_;
    for (int first = 0; first < rows; first += together) {
      Rows energy(0);
      for (int column = 0, width = last.width; column < width; column += lanes<Real>) {
        const auto load_rows = [&](Matrix<Real> matrix) ANI_LAMBDA {
          return each<Real, together>([&](int n) ANI_LAMBDA { return load(matrix[first + n] + column); });
        };
        const Rows value = load_rows(values), output_weight = repeat<together>(load(output_weights + column));
        energy += output_weight * value;
        const Rows gradient =
            Rows(weight) * output_weight * (celu ? celu_slope(value, alpha) : load_rows(slopes));
        ANI_UNROLL
        for (int n = 0; n < together; ++n) store(gradient[n], values[first + n] + column);
      }
      ANI_UNROLL
      for (int n = 0; n < together; ++n) {
        if (first + n < rows) energies[first + n] = sum(energy[n]) + packed.output_bias;
      }
    }
  }

  Activation activation_;
  double alpha_;
  std::vector<Hidden> layers_;

  std::vector<Product<Real>> queue_;  // products run as a list, so that each can fetch the next one's weights
  std::vector<Real> zeros_;
  std::vector<int> counting_;  // 0, 1, 2, ...
};

}  // namespace ani::cpu::HWY_NAMESPACE
