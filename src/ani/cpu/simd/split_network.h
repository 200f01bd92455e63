// A network's weights in squares, for a matrix unit. They are made on first use, as PackedNetwork's are.
#pragma once

#include <algorithm>
#include <mutex>
#include <numeric>
#include <vector>

#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/packed_layout.h"
#include "ani/cpu/simd/quads.h"
#include "ani/cpu/simd/split.h"

namespace ani::cpu::HWY_NAMESPACE {

// A slice is `square_side` inputs or outputs of a layer. The angular features start a slice of their own, so
// that no block lies in more slices than it must.
class FeatureSlices {
 public:
  explicit FeatureSlices(const FeatureLayout& layout)
      : radial_(layout.offset(layout.elements)), gap_(round_up(radial_, square_side) - radial_) {}

  ANI_INLINE int input(int feature) const { return feature < radial_ ? feature : feature + gap_; }

 private:
  int radial_, gap_;
};

class SplitNetwork {
 public:
  struct HiddenLayer {
    int inputs = 0, outputs = 0;   // slices
    Matrix<SplitSquare> forward;   // [output slice][input slice]
    Matrix<SplitSquare> backward;  // [input slice][output slice], each transposed
    std::vector<float> biases;
  };

  struct Weights {
    std::vector<HiddenLayer> layers;
    std::vector<float> output_weights;
    double output_bias = 0;
    double first_weight_size = 0;  // root mean square
  };

  SplitNetwork(const Model& model, const Network& network) : model_(model), network_(network) {}

  const Weights& weights() {
    std::call_once(made_, [this] { pack(); });
    return weights_;
  }

  std::size_t memory_bytes() const { return memory_.memory_bytes(); }

 private:
  static std::vector<float> padded(std::vector<float> values, int slices) {
    values.resize(std::size_t{square_side} * slices);
    return values;
  }

  static double sum_of_squares(const std::vector<float>& values) {
    return std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
  }

  void pack() {
    const PackedLayout<float> layout(model_);
    const FeatureSlices slices(layout);
    Weights weights;
    std::size_t squares = 0;
    for (int index = 0, inputs = squares_for(slices.input(layout.size()));
         index + 1 < static_cast<int>(network_.size()); ++index) {
      const int outputs = squares_for(network_[index].outputs);
      weights.layers.push_back({inputs, outputs, {}, {}, padded(network_[index].biases, outputs)});
      squares += std::size_t{2} * std::exchange(inputs, outputs) * outputs;
    }
    memory_.grow_to(squares);

    std::vector<int> places = layout.columns(model_);
    for (int& place : places) place = slices.input(place);
    SplitSquare* next = memory_.data();
    const Layer* source = network_.data();
    for (HiddenLayer& layer : weights.layers) {
      const std::ptrdiff_t size = std::ptrdiff_t{layer.inputs} * layer.outputs;
      layer.forward = {next, layer.inputs};
      layer.backward = {next + size, layer.outputs};
      next += 2 * size;
      split_layer(*source, places, layer);
      places.resize(source++->outputs);
      std::iota(places.begin(), places.end(), 0);
    }
    weights.output_weights = padded(source->weights, weights.layers.back().outputs);
    weights.output_bias = source->biases.empty() ? 0 : source->biases.front();
    const std::vector<float>& first = network_.front().weights;
    weights.first_weight_size = std::sqrt(sum_of_squares(first) / static_cast<double>(first.size()));
    weights_ = std::move(weights);
  }

  // places[input] is where an input lies among the slices.
  static void split_layer(const Layer& source, const std::vector<int>& places, const HiddenLayer& layer) {
    std::vector<Square> by_output(layer.inputs);
    for (int slice = 0; slice < layer.outputs; ++slice) {
      std::fill(by_output.begin(), by_output.end(), Square{});
      for (int row = 0; row < std::min(square_side, source.outputs - slice * square_side); ++row) {
        const float* weight = &source.weights[(std::size_t{square_side} * slice + row) * source.inputs];
        for (const unsigned place : places)
          by_output[place / square_side].rows[row][place % square_side] = *weight++;
      }
      for (int inputs = 0; inputs < layer.inputs; ++inputs) {
        split_weights(by_output[inputs], layer.backward[inputs][slice]);
        split_weights(transposed(by_output[inputs]), layer.forward[slice][inputs]);
      }
    }
  }

  static Square transposed(const Square& square) {
    Square result;
    for (int row = 0; row < square_side; row += 4) {
      for (int column = 0; column < square_side; column += lanes<float>) {
        const auto rows =
            each<float, 4>([&](int n) ANI_LAMBDA { return load(&square.rows[row + n][column]); });
        store_quads(rows, [&](int lane) ANI_LAMBDA { return &result.rows[column + lane][row]; });
      }
    }
    return result;
  }

  // A row of `weights` is what one number is multiplied by.
  static void split_weights(const Square& weights, SplitSquare& target) {
    for (int row = 0; row < half_side; ++row) {
      for (int column = 0; column < square_side; column += lanes<float>) {
        store_split(join(load(&weights.rows[row][column]), load(&weights.rows[row + half_side][column])),
                    target, column / half_side * half_side + row, column % half_side);
      }
    }
  }

  const Model& model_;
  const Network& network_;
  std::once_flag made_;
  AlignedArray<SplitSquare> memory_;
  Weights weights_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
