// The requested members' networks on one chunk: on the matrix unit where that pays, and otherwise on vectors.
#pragma once

#include <deque>
#include <numeric>
#include <optional>
#include <type_traits>
#include <vector>

#include "ani/cpu/simd/networks.h"
#include "ani/cpu/simd/split_networks.h"
#include "ani/units.h"

namespace ani::cpu::HWY_NAMESPACE {

// What all threads share.
template <class Real>
class EnsembleWeights {
 public:
  EnsembleWeights(const Model& model, const MatrixUnit* unit)
      : elements_(model.element_count()), unit_(unit) {
    for (const Member& member : model.members) {
      for (const Network& network : member) {
        packed_.emplace_back(model, network);
        split_.emplace_back(model, network);
      }
    }
  }

  const MatrixUnit* unit() const { return unit_; }
  ChunkShape chunk_shape() const { return unit_ != nullptr ? matrix_chunks : vector_chunks; }
  PackedNetwork<Real>& packed(int member, int element) { return packed_[member * elements_ + element]; }
  const SplitNetwork::Weights& split(int member, int element) {
    return split_[member * elements_ + element].weights();
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < packed_.size(); ++index)
      bytes += total_bytes(packed_[index], split_[index]);
    return bytes;
  }

 private:
  int elements_;
  const MatrixUnit* unit_;
  std::deque<PackedNetwork<Real>> packed_;  // [member][element]
  std::deque<SplitNetwork> split_;
};

template <class Real>
class EnsembleStage {
 public:
  EnsembleStage(const Model& model, EnsembleWeights<Real>& weights, MatrixPool<Real>& pool)
      : weights_(weights), vectors_(model, pool, weights.chunk_shape().largest) {
    if (weights.unit() != nullptr) split_.emplace(model, *weights.unit());
  }

  // Returns the energies in hartree, [requested member][row]. The members' weighted gradients are summed, so
  // that the features are differentiated only once.
  Matrix<const double> run(const Request& request, const Chunk& chunk, BlockRows<Real>& blocks,
                           Matrix<Real> features, Matrix<Real> by_features) {
    energy_memory_.resize(static_cast<std::size_t>(request.member_count) * chunk.size);
    const Matrix<double> energies{energy_memory_.data(), chunk.size};
    if constexpr (std::is_same_v<Real, float>) {
      if (start_unit(request, chunk, blocks, features)) {
        run_on_unit(request, chunk.element, energies, by_features);
        return energies;
      }
    }
    rows_.resize(chunk.size);
    std::iota(rows_.begin(), rows_.end(), 0);
    blocks.group(rows_, features);
    for (int index = 0; index < request.member_count; ++index) {
      PackedNetwork<Real>& network = weights_.packed(request.first_member + index, chunk.element);
      vectors_.forward(network, blocks, features, kcal_per_hartree * request.weight(index), energies[index]);
      if (request.needs_gradients()) vectors_.backward(network, blocks, by_features, index > 0);
    }
    return energies;
  }

  std::size_t memory_bytes() const { return split_ ? split_->memory_bytes() : 0; }

 private:
  // Two parts keep a force within a third of single precision's tolerance, unless large terms cancel in the
  // products. They do in matter at 1.5 times a liquid's density, and in a model whose inputs were
  // standardised.
  bool start_unit(const Request& request, const Chunk& chunk, const BlockRows<float>& blocks,
                  Matrix<float> features) {
    constexpr double longest_features = 8, largest_weights = 1;
    return split_ && chunk.size > few_rows && !request.is_for_spread &&
           weights_.split(request.first_member, chunk.element).first_weight_size <= largest_weights &&
           split_->start(blocks, features, chunk.size) <= longest_features;
  }

  void run_on_unit(const Request& request, int element, Matrix<double> energies, Matrix<float> by_features) {
    for (int index = 0; index < request.member_count; ++index)
      split_->expect(weights_.split(request.first_member + index, element), request.needs_gradients());
    weights_.unit()->open();
    for (int index = 0; index < request.member_count; ++index) {
      const SplitNetwork::Weights& network = weights_.split(request.first_member + index, element);
      split_->forward(network, kcal_per_hartree * request.weight(index), energies[index]);
      if (request.needs_gradients()) split_->backward(network, by_features, index > 0);
    }
    weights_.unit()->close();
  }

  EnsembleWeights<Real>& weights_;
  NetworkStage<Real> vectors_;
  std::optional<SplitNetworkStage> split_;
  std::vector<int> rows_;  // 0, 1, 2, ...
  std::vector<double> energy_memory_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
