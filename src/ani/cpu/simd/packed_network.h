// A network's weights in strips. Each copy is made on first use: most runs meet few of a model's elements.
#pragma once

#include <cstddef>
#include <mutex>
#include <numeric>
#include <vector>

#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/packed_layout.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class PackedNetwork {
 public:
  struct Forward {
    std::vector<Strips<Real>> weights;      // [hidden layer], each [inputs][outputs]
    std::vector<std::vector<Real>> biases;  // [hidden layer][outputs]
    std::vector<Real> output_weights;
    double output_bias = 0;
  };

  PackedNetwork(const Model& model, const Network& network) : model_(model), network_(network) {}

  const Forward& forward() {
    std::call_once(forward_made_, [this] { pack_forward(); });
    return forward_;
  }

  // [hidden layer], each [outputs][inputs]
  const std::vector<Strips<Real>>& transposed() {
    std::call_once(transposed_made_, [this] { transposed_ = pack_weights(true, transposed_memory_); });
    return transposed_;
  }

 private:
  static std::vector<Real> padded(const std::vector<float>& values, int size) {
    std::vector<Real> result(values.begin(), values.end());
    result.resize(round_up(size, lanes<Real>));
    return result;
  }

  void pack_forward() {
    Forward forward;
    forward.weights = pack_weights(false, forward_memory_);
    for (std::size_t layer = 0; layer + 1 < network_.size(); ++layer) {
      forward.biases.push_back(padded(network_[layer].biases, network_[layer].outputs));
    }
    const Layer& last = network_.back();
    forward.output_weights = padded(last.weights, last.inputs);
    forward.output_bias = last.biases.empty() ? 0 : last.biases.front();
    forward_ = std::move(forward);
  }

  std::vector<Strips<Real>> pack_weights(bool transpose, AlignedArray<Real>& memory) const {
    const PackedLayout<Real> layout(model_);
    std::vector<Strips<Real>> layers;
    std::size_t size = 0;
    for (int layer = 0, inputs = layout.size(); layer + 1 < static_cast<int>(network_.size()); ++layer) {
      const int outputs = round_up(network_[layer].outputs, lanes<Real>);
      layers.push_back(transpose ? Strips<Real>::shaped(outputs, inputs)
                                 : Strips<Real>::shaped(inputs, outputs));
      size += layers.back().size();
      inputs = outputs;
    }
    memory.grow_to(size);

    Real* next = memory.data();
    std::vector<int> columns = layout.columns(model_);
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      layers[layer].data = next;
      next += layers[layer].size();
      copy_layer(network_[layer], columns, transpose, layers[layer]);
      columns.resize(network_[layer].outputs);
      std::iota(columns.begin(), columns.end(), 0);
    }
    return layers;
  }

  // In bands of outputs, so that reads and writes both stay in cache.
  static void copy_layer(const Layer& layer, const std::vector<int>& columns, bool transpose,
                         Strips<Real> strips) {
    constexpr int band = 16;
    for (int first = 0; first < layer.outputs; first += band) {
      const int end = std::min(first + band, layer.outputs);
      for (int in = 0; in < layer.inputs; ++in) {
        const int column = columns[in];
        for (int out = first; out < end; ++out) {
          (transpose ? strips.at(out, column) : strips.at(column, out)) =
              layer.weights[static_cast<std::size_t>(out) * layer.inputs + in];
        }
      }
    }
  }

  const Model& model_;
  const Network& network_;
  std::once_flag forward_made_, transposed_made_;
  AlignedArray<Real> forward_memory_, transposed_memory_;
  Forward forward_;
  std::vector<Strips<Real>> transposed_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
