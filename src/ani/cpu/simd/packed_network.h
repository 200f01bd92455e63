// A network's weights in slabs. Each copy is made on first use: most runs meet few of a model's elements.
#pragma once

#include <algorithm>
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
  using Weights = std::vector<std::vector<Slab<Real>>>;  // [hidden layer][slab]

  struct Forward {
    Weights weights;                        // the first layer has a slab per feature block; the others, one
    std::vector<std::vector<Real>> biases;  // [hidden layer][outputs]
    std::vector<Real> output_weights;
    double output_bias = 0;
  };

  PackedNetwork(const Model& model, const Network& network) : model_(model), network_(network) {}

  const Forward& forward() {
    std::call_once(forward_made_, [this] { pack_forward(); });
    return forward_;
  }

  // One slab a layer, from its outputs to its inputs.
  const Weights& transposed() {
    std::call_once(transposed_made_, [this] { transposed_ = pack_weights(true, transposed_memory_); });
    return transposed_;
  }

  std::size_t memory_bytes() const { return total_bytes(forward_memory_, transposed_memory_); }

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

  Weights shape_slabs(const PackedLayout<Real>& layout, bool transpose) const {
    Weights layers(network_.size() - 1);
    int inputs = layout.size();
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const int outputs = round_up(network_[layer].outputs, lanes<Real>);
      if (transpose) {
        layers[layer] = {Slab<Real>::shaped({0, outputs}, inputs)};
      } else if (layer > 0) {
        layers[layer] = {Slab<Real>::shaped({0, inputs}, outputs)};
      } else {
        for (int block = 0; block < layout.block_count(); ++block)
          layers[layer].push_back(
              Slab<Real>::shaped({layout.offset(block), layout.offset(block + 1)}, outputs));
      }
      inputs = outputs;
    }
    return layers;
  }

  Weights pack_weights(bool transpose, AlignedArray<Real>& memory) const {
    const PackedLayout<Real> layout(model_);
    Weights layers = shape_slabs(layout, transpose);
    std::size_t size = 0;
    for (const std::vector<Slab<Real>>& slabs : layers) {
      for (const Slab<Real>& slab : slabs) size += slab.size();
    }
    memory.grow_to(size);

    Real* next = memory.data();
    std::vector<int> columns = layout.columns(model_);
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      for (Slab<Real>& slab : layers[layer]) slab.data = std::exchange(next, next + slab.size());
      copy_layer(network_[layer], columns, transpose, layers[layer]);
      columns.resize(network_[layer].outputs);
      std::iota(columns.begin(), columns.end(), 0);
    }
    return layers;
  }

  // In bands of outputs, so that reads and writes both stay in cache.
  static void copy_layer(const Layer& layer, const std::vector<int>& columns, bool transpose,
                         const std::vector<Slab<Real>>& slabs) {
    constexpr int band = 16;
    for (int first = 0; first < layer.outputs; first += band) {
      const int end = std::min(first + band, layer.outputs);
      const Slab<Real>* slab = slabs.data();
      for (int in = 0; in < layer.inputs; ++in) {
        const int column = columns[in];
        if (!transpose && column >= slab->inputs.end) ++slab;
        for (int out = first; out < end; ++out) {
          (transpose ? slab->at(out, column) : slab->at(column, out)) =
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
  Weights transposed_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
