// From a chunk's features to its energies and back, as NetworkStage, but on a matrix unit.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/cpu/simd/pack_math.h"
#include "ani/cpu/simd/split_network.h"
#include "ani/cpu/simd/split_product.h"

namespace ani::cpu::HWY_NAMESPACE {

class SplitNetworkStage {
 public:
  using Weights = SplitNetwork::Weights;

  SplitNetworkStage(const Model& model, const MatrixUnit& unit)
      : unit_(unit), layout_(model), activation_(model.activation), alpha_(model.celu_alpha) {
    const std::ptrdiff_t most_bands = squares_for(matrix_chunks.largest);
    feature_slices_ = squares_for(FeatureSlices(layout_).input(layout_.size()));
    std::size_t depth = 0;
    for (const Network& network : model.members.front()) {
      depth = std::max(depth, network.size() - 1);
      for (const Layer& layer : network) widest_ = std::max(widest_, squares_for(layer.outputs));
    }
    squares_.grow_to(most_bands * (feature_slices_ + 2 * widest_));
    slopes_.grow_to(most_bands * widest_ * depth);
    row_sums_.grow_to(most_bands * square_side);
    ones_.resize(widest_, 1);
    counting_.resize(widest_);
    std::iota(counting_.begin(), counting_.end(), 0);
  }

  // Splits the features once, for all the members that expect() then names in their order. Returns the length
  // of the longest row.
  HWY_NOINLINE double start(const BlockRows<float>& blocks, Matrix<float> features, int rows) {
    rows_ = rows;
    bands_ = squares_for(rows);
    find_slices(blocks);
    const auto slices = static_cast<std::ptrdiff_t>(slices_.size());
    values_ = {squares_.data(), widest_};
    next_values_ = {values_[bands_], widest_};
    features_ = {next_values_[bands_], slices};
    std::fill_n(row_sums_.data(), bands_ * square_side, P(0));
    for (int step = 0; step < slices; ++step) split_features(blocks, features, step);
    stream_.clear();
    stream_.start(bands_);
    float longest = 0;
    for (int row = 0; row < rows; ++row) longest = std::max(longest, sum(row_sums_[row]));
    return std::sqrt(longest);
  }

  void expect(const Weights& weights, bool with_backward) {
    const int depth = static_cast<int>(weights.layers.size());
    for (int layer = 0; layer < depth; ++layer) stream_.append(forward_product(weights, layer));
    for (int layer = depth - 1; layer >= 0 && with_backward; --layer)
      stream_.append(backward_product(weights, layer));
  }

  // Writes each row's energy in hartree. Leaves the last hidden layer's gradient, times `weight`.
  void forward(const Weights& weights, double weight, double* energies) {
    std::fill_n(row_sums_.data(), bands_ * square_side, P(0));
    if (activation_ == Activation::celu) {
      run_layers(weights, weight, [alpha = alpha_](const Halves& x) ANI_LAMBDA { return celu(x, alpha); });
    } else {
      run_layers(weights, weight, [](const Halves& x) ANI_LAMBDA { return gelu(x); });
    }
    for (int row = 0; row < rows_; ++row) energies[row] = sum(row_sums_[row]) + weights.output_bias;
  }

  // Writes the gradient of the blocks that each row has, or adds to it. `by_features` has whole bands.
  void backward(const Weights& weights, Matrix<float> by_features, bool add) {
    for (int layer = static_cast<int>(weights.layers.size()) - 1; layer > 0; --layer) {
      to_next_values(
          backward_product(weights, layer), values_,
          [slopes = slopes_of(layer - 1)](const SliceRow& at, int column, const Halves& sums)
              ANI_LAMBDA { return sums * load_halves(slopes[at.band][at.slice].rows[at.row] + column); });
    }
    multiply_split(unit_, backward_product(weights, 0), values_, bands_, stream_,
                   [strips = strips_.data(), by_features, add](const SliceRow& at, const float* sums)
                       ANI_LAMBDA {
                         ANI_UNROLL
                         for (int index = 0; index < strips_per_slice; ++index) {
                           const Strip& strip = strips[at.slice * strips_per_slice + index];
                           if (strip.block == no_block) continue;
                           float* target = by_features[at.chunk_row()] + strip.feature;
                           const P part = load(sums + index * lanes<float>);
                           store(add ? part + load(target) : part, target);
                         }
                       });
  }

  std::size_t memory_bytes() const { return total_bytes(squares_, slopes_, row_sums_); }

 private:
  using P = Pack<float>;
  static constexpr int strips_per_slice = square_side / lanes<float>;
  static constexpr int no_block = -1;

  // One pack of the first layer's inputs, if any row has it.
  struct Strip {
    int block = no_block;
    int feature = 0;
  };

  void find_slices(const BlockRows<float>& blocks) {
    const FeatureSlices places(layout_);
    strips_.assign(std::size_t{strips_per_slice} * feature_slices_, {});
    slices_.clear();
    has_slice_.assign(static_cast<std::size_t>(bands_) * feature_slices_, 0);
    for (int block = 0; block < layout_.block_count(); ++block) {
      if (blocks.rows_with(block).size == 0) continue;
      for (int feature = layout_.offset(block); feature < layout_.offset(block + 1);
           feature += lanes<float>) {
        const int input = places.input(feature);
        strips_[input / lanes<float>] = {block, feature};
        const int slice = input / square_side;
        if (slices_.empty() || slices_.back() != slice) slices_.push_back(slice);
        if (feature > layout_.offset(block) && input % square_side != 0) continue;
        for (const int row : blocks.rows_with(block))
          has_slice_[row / square_side * feature_slices_ + slice] = 1;
      }
    }
  }

  // A row's features are stale where it lacks a block, and count as zero there.
  ANI_INLINE void split_features(const BlockRows<float>& blocks, Matrix<float> features, int step) {
    for (int column = 0; column < half_side; column += lanes<float>) {
      const Strip* first = &strips_[(slices_[step] * square_side + column) / lanes<float>];
      const Strip halves[2] = {first[0], first[strips_per_slice / 2]};
      const int *listed[2] = {}, *ends[2] = {};
      for (const int half : {0, 1}) {
        if (halves[half].block == no_block) continue;
        listed[half] = blocks.rows_with(halves[half].block).begin();
        ends[half] = blocks.rows_with(halves[half].block).end();
      }
      for (int row = 0; row < bands_ * square_side; ++row) {
        if (bands_with_inputs(0)[row / square_side][slices_[step]] == 0) continue;
        const Halves values = each<float, 2>([&](int half) ANI_LAMBDA {
          const bool has = listed[half] != ends[half] && *listed[half] == row;
          listed[half] += has ? 1 : 0;
          return load(has ? features[row] + halves[half].feature : zeros_);
        });
        row_sums_[row] += inner(values, values);
        store_split(values, features_[row / square_side][step], row % square_side, column);
      }
    }
  }

  List<int> inputs_of(const Weights& weights, int layer) const {
    return layer == 0 ? List<int>(slices_) : List<int>(counting_.data(), weights.layers[layer].inputs);
  }
  Matrix<const char> bands_with_inputs(int layer) const {
    return layer == 0 ? Matrix<const char>{has_slice_.data(), feature_slices_} : all_bands();
  }
  Matrix<const char> all_bands() const { return {ones_.data(), 0}; }
  SplitProduct forward_product(const Weights& weights, int layer) const {
    const SplitNetwork::HiddenLayer& own = weights.layers[layer];
    return {own.forward,
            inputs_of(weights, layer),
            {counting_.data(), own.outputs},
            bands_with_inputs(layer),
            all_bands()};
  }
  SplitProduct backward_product(const Weights& weights, int layer) const {
    const SplitNetwork::HiddenLayer& own = weights.layers[layer];
    return {own.backward,
            {counting_.data(), own.outputs},
            inputs_of(weights, layer),
            all_bands(),
            bands_with_inputs(layer)};
  }

  // [band][slice]
  Matrix<Square> slopes_of(int layer) const {
    return {slopes_.data() + std::ptrdiff_t{layer} * bands_ * widest_, widest_};
  }

  // Splits value_of(where, column, sums) into the activations that the next product reads.
  template <class Value>
  ANI_INLINE void to_next_values(const SplitProduct& product, Matrix<SplitSquare> input, Value value_of) {
    multiply_split(unit_, product, input, bands_, stream_,
                   [value_of, output = next_values_](const SliceRow& at, const float* sums) ANI_LAMBDA {
                     for (int column = 0; column < half_side; column += lanes<float>) {
                       store_split(value_of(at, column, load_halves(sums + column)),
                                   output[at.band][at.slice], at.row, column);
                     }
                   });
    std::swap(values_, next_values_);
  }

  template <class Activate>
  HWY_NOINLINE void run_layers(const Weights& weights, double weight, Activate activate) {
    const int last = static_cast<int>(weights.layers.size()) - 1;
    for (int layer = 0; layer <= last; ++layer) {
      const auto neurons = [activate, biases = weights.layers[layer].biases.data()](
                               const SliceRow& at, int column, const Halves& sums) ANI_LAMBDA {
        return activate(sums + load_halves(biases + at.slice * square_side + column));
      };
      const auto keep_slopes = [neurons, slopes = slopes_of(layer)](const SliceRow& at, int column,
                                                                    const Halves& sums) ANI_LAMBDA {
        const Sloped<Halves> neuron = neurons(at, column, sums);
        float* target = slopes[at.band][at.slice].rows[at.row] + column;
        store(neuron.slope[0], target);
        store(neuron.slope[1], target + half_side);
        return neuron.value;
      };
      const auto read_out = [neurons, scale = static_cast<float>(weight), energies = row_sums_.data(),
                             output_weights = weights.output_weights.data()](const SliceRow& at, int column,
                                                                             const Halves& sums) ANI_LAMBDA {
        const Sloped<Halves> neuron = neurons(at, column, sums);
        const Halves output_weight = load_halves(output_weights + at.slice * square_side + column);
        energies[at.chunk_row()] += inner(output_weight, neuron.value);
        return Halves(scale) * output_weight * neuron.slope;
      };
      const Matrix<SplitSquare> input = layer == 0 ? features_ : values_;
      if (layer < last) {
        to_next_values(forward_product(weights, layer), input, keep_slopes);
      } else {
        to_next_values(forward_product(weights, layer), input, read_out);
      }
    }
  }

  const MatrixUnit& unit_;
  PackedLayout<float> layout_;
  Activation activation_;
  double alpha_;
  int feature_slices_ = 0, widest_ = 0;  // in slices
  std::vector<int> counting_;            // 0, 1, 2, ...
  std::vector<char> ones_;
  float zeros_[lanes<float>] = {};

  int rows_ = 0, bands_ = 0;
  std::vector<Strip> strips_;    // [input of the first layer / lanes]
  std::vector<int> slices_;      // those of the features that any row has
  std::vector<char> has_slice_;  // [band][slice of the features]
  WeightStream stream_;
  AlignedArray<SplitSquare> squares_;
  Matrix<SplitSquare> features_, values_, next_values_;  // [band][slice], in squares_
  AlignedArray<Square> slopes_;                          // [layer][band][slice]
  AlignedArray<P> row_sums_;  // [row], across lanes: squared features, then energies
};

}  // namespace ani::cpu::HWY_NAMESPACE
