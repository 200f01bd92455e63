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
      if (is_celu()) product.finish = Finish::celu;
      product.celu_alpha = alpha_;
      multiply(product);
      if (!is_celu()) apply_gelu(layers_[layer], rows.size);
    }
    read_out(packed, rows.size, layers_[depth - 1], weight, energies);
  }

  // Writes the gradient of the blocks that each row has, or adds to it. Hidden gradients replace the values.
  HWY_NOINLINE void backward(PackedNetwork<Real>& network, const BlockRows<Real>& blocks,
                             Matrix<Real> by_features, bool add) {
    const List<int> rows = blocks.common().rows;
    const bool few_rows = rows.size <= most_rows_for_one_copy;
    const std::vector<Strips<Real>>& weights = few_rows ? network.forward().weights : network.transposed();
    const Matrix<Real> zero{zeros_.data(), 0};
    const List<int> none{nullptr, 0};
    const auto step_back = [&](int layer, const BlockGroup& group, Matrix<Real> start, Matrix<Real> output,
                               Finish finish, List<int> following) HWY_ATTR {
      const Span outputs{0, weights[layer].depth};
      const Product<Real> product{group.rows,     {&outputs, 1}, group.strips, layers_[layer].values,
                                  weights[layer], start,         output,       finish,
                                  alpha_};
      few_rows ? multiply_transposed(product) : multiply(product, following);
    };

    for (int layer = static_cast<int>(weights.size()) - 1; layer > 0; --layer) {
      const Hidden& below = layers_[layer - 1];
      const BlockGroup whole{rows, {nullptr, 0}, {all_strips_.data(), below.width / lanes<Real>}};
      step_back(layer, whole, zero, below.values, is_celu() ? Finish::times_celu_slope : Finish::nothing,
                none);
      if (!is_celu()) apply_stored_slopes(below, rows.size);
    }
    const Matrix<Real> start = add ? by_features : zero;
    const std::vector<BlockGroup>& rare = blocks.rare();
    for (std::size_t index = 0; index <= rare.size(); ++index) {
      step_back(0, index == 0 ? blocks.common() : rare[index - 1], start, by_features, Finish::nothing,
                index < rare.size() ? rare[index].strips : none);
    }
  }

 private:
  using P = Pack<Real>;

  // Up to here, reading a second, transposed copy of the weights costs more than it saves.
  static constexpr int most_rows_for_one_copy = 12;

  struct Hidden {
    int width = 0;
    Matrix<Real> values, slopes;  // CELU stores no slopes
    AlignedArray<Real> values_memory, slopes_memory;
  };

  bool is_celu() const { return activation_ == Activation::celu; }

  Matrix<Real> shape(Hidden& layer, int rows, int width) const {
    layer.width = width;
    if (!is_celu()) layer.slopes = shape_as_matrix(layer.slopes_memory, rows, width);
    return layer.values = shape_as_matrix(layer.values_memory, rows, width);
  }

  ANI_INLINE P slope(const Hidden& layer, int row, int column) const {
    return is_celu() ? celu_slope(load(layer.values[row] + column), alpha_)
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
    // Panel by panel, so that the weights are read in order and the sums stay in cache.
    for (int first = 0; first < product.strips.size;) {
      const List<int> strips = panel(product.strips, first);
      first += strips.size;
      for (const BlockGroup& group : blocks.rare()) {
        part.rows = group.rows;
        part.depths = group.columns;
        multiply_panel(part, strips, panel(product.strips, first));
      }
    }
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
    for (int row = 0; row < rows; ++row) {
      P energy(0);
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

  std::vector<Real> zeros_;
  std::vector<int> all_strips_;  // 0, 1, 2, ...
};

}  // namespace ani::cpu::HWY_NAMESPACE
