// From a chunk's features to its energies, and back to the features' gradients.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/pack_math.h"
#include "ani/cpu/simd/packed_network.h"
#include "ani/cpu/simd/product.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class NetworkStage {
 public:
  explicit NetworkStage(const Model& model) : activation_(model.activation), alpha_(model.celu_alpha) {
    int widest = PackedLayout<Real>(model).size();
    for (const Network& network : model.members.front()) {
      layers_.resize(std::max(layers_.size(), network.size() - 1));
      for (const Layer& layer : network) widest = std::max(widest, round_up(layer.outputs, lanes<Real>));
    }
    zeros_.resize(widest);
    all_strips_.resize(widest / lanes<Real>);
    std::iota(all_strips_.begin(), all_strips_.end(), 0);
  }

  // Writes each row's energy in hartree. Leaves the last hidden layer's gradient, times `weight`, for
  // backward().
  HWY_NOINLINE void forward(PackedNetwork<Real>& network, const BlockRows<Real>& blocks,
                            Matrix<Real> features, double weight, double* energies) {
    const auto& packed = network.forward();
    const List<int> rows = blocks.common().rows;
    const int depth = static_cast<int>(packed.weights.size());
    for (int layer = 0; layer < depth; ++layer) {
      const Strips<Real>& weights = packed.weights[layer];
      const Span inputs{0, weights.depth};
      Product<Real> product{rows,
                            {&inputs, 1},
                            {all_strips_.data(), weights.count},
                            layer == 0 ? features : layers_[layer - 1].values,
                            weights,
                            {const_cast<Real*>(packed.biases[layer].data()), 0},
                            shape(layers_[layer], rows.size, weights.count * lanes<Real>)};
      if (layer == 0) add_rare_blocks(blocks, product);
      multiply_and_activate(product, layers_[layer]);
    }
    read_out(packed, rows.size, layers_[depth - 1], weight, energies);
  }

  // Writes the gradient of the blocks that each row has, or adds to it. Hidden gradients replace the values.
  HWY_NOINLINE void backward(PackedNetwork<Real>& network, const BlockRows<Real>& blocks,
                             Matrix<Real> by_features, bool add) {
    const List<int> rows = blocks.common().rows;
    const bool few_rows = rows.size <= 2 * tile_rows;
    const std::vector<Strips<Real>>& weights = few_rows ? network.forward().weights : network.transposed();
    const Matrix<Real> zero{zeros_.data(), 0};
    const auto step_back = [&](int layer, List<int> on_rows, List<int> strips, Matrix<Real> start,
                               Matrix<Real> output, auto finish) HWY_ATTR {
      const Span outputs{0, weights[layer].depth};
      const Product<Real> product{on_rows,        {&outputs, 1}, strips, layers_[layer].values,
                                  weights[layer], start,         output};
      few_rows ? multiply_transposed(product, finish) : multiply(product, finish);
    };

    for (int layer = static_cast<int>(weights.size()) - 1; layer > 0; --layer) {
      const Hidden& below = layers_[layer - 1];
      const Matrix<Real> by_values = shape_as_matrix(scratch_, rows.size, below.width);
      step_back(layer, rows, {all_strips_.data(), below.width / lanes<Real>}, zero, by_values,
                [&](int row, int column) HWY_ATTR {
                  store(load(by_values[row] + column) * slope(below, row, column),
                        below.values[row] + column);
                });
    }
    const Matrix<Real> start = add ? by_features : zero;
    step_back(0, rows, blocks.common().strips, start, by_features, leave);
    for (const BlockGroup& group : blocks.rare())
      step_back(0, group.rows, group.strips, start, by_features, leave);
  }

 private:
  using P = Pack<Real>;

  struct Hidden {
    int width = 0;
    Matrix<Real> values, slopes;  // CELU stores no slopes
    AlignedArray<Real> values_memory, slopes_memory;
  };

  static constexpr auto leave = [](int, int) {};

  Matrix<Real> shape(Hidden& layer, int rows, int width) const {
    layer.width = width;
    if (activation_ != Activation::celu) layer.slopes = shape_as_matrix(layer.slopes_memory, rows, width);
    return layer.values = shape_as_matrix(layer.values_memory, rows, width);
  }

  ANI_INLINE P slope(const Hidden& layer, int row, int column) const {
    return activation_ == Activation::celu ? celu_slope(load(layer.values[row] + column), alpha_)
                                           : load(layer.slopes[row] + column);
  }

  // Turns the first layer's product into what remains of it: the common blocks, on top of the rare ones.
  static void add_rare_blocks(const BlockRows<Real>& blocks, Product<Real>& product) {
    product.depths = blocks.common().columns;
    if (blocks.rare().empty()) return;
    for (const int row : product.rows) {
      std::copy_n(product.start[row], product.strips.size * lanes<Real>, product.output[row]);
    }
    product.start = product.output;
    Product<Real> part = product;
    for (const BlockGroup& group : blocks.rare()) {
      part.rows = group.rows;
      part.depths = group.columns;
      multiply(part, leave);
    }
  }

  void multiply_and_activate(const Product<Real>& product, const Hidden& layer) const {
    if (activation_ == Activation::celu) {
      multiply(product, [values = layer.values, alpha = alpha_](int row, int column) HWY_ATTR {
        store(celu(load(values[row] + column), alpha).value, values[row] + column);
      });
    } else {
      multiply(product, [values = layer.values, slopes = layer.slopes](int row, int column) HWY_ATTR {
        const Sloped<P> activated = gelu(load(values[row] + column));
        store(activated.value, values[row] + column);
        store(activated.slope, slopes[row] + column);
      });
    }
  }

  void read_out(const typename PackedNetwork<Real>::Forward& packed, int rows, const Hidden& last,
                double weight, double* energies) const {
    for (int row = 0; row < rows; ++row) {
      P energy{};
      for (int column = 0; column < last.width; column += lanes<Real>) {
        const P output_weight = load(&packed.output_weights[column]);
        energy += output_weight * load(last.values[row] + column);
        store(P(weight) * output_weight * slope(last, row, column), last.values[row] + column);
      }
      energies[row] = sum(energy) + packed.output_bias;
    }
  }

  Activation activation_;
  double alpha_;
  std::vector<Hidden> layers_;
  AlignedArray<Real> scratch_;
  std::vector<Real> zeros_;
  std::vector<int> all_strips_;  // 0, 1, 2, ...
};

}  // namespace ani::cpu::HWY_NAMESPACE
