// One chunk from its neighbor lists to its forces, stage by stage.
#pragma once

#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

#include "ani/cpu/simd/angular.h"
#include "ani/cpu/simd/forces.h"
#include "ani/cpu/simd/networks.h"
#include "ani/cpu/simd/radial.h"
#include "ani/cpu/simd/repulsion.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
using PackedNetworks = std::deque<PackedNetwork<Real>>;  // [member][element]

template <class Real>
class SimdWorker : public Worker {
 public:
  SimdWorker(const Potential& potential, PackedNetworks<Real>& networks)
      : potential_(potential),
        model_(potential.model()),
        packed_(networks),
        layout_(model_),
        edges_(model_),
        radial_(model_),
        angular_(model_),
        blocks_(layout_),
        networks_(model_) {}

  void compute(const Step& step, Chunk& chunk, SumsWriter& sums) override {
    chunk.virial = {};
    chunk.status = {};
    compute_features(step, chunk);
    run_networks(step, chunk);
    if (step.request.needs_gradients()) compute_forces(step, chunk, sums);
  }

 private:
  void compute_features(const Step& step, Chunk& chunk) {
    features_ = shape_as_matrix(features_memory_, chunk.size, layout_.size());
    repulsions_.assign(chunk.size, 0);
    edges_.clear();
    blocks_.clear();
    angular_.clear();
    for (int row = 0; row < chunk.size; ++row) {
      if (row + 1 < chunk.size) NeighborFilter::prefetch(step.list, chunk.centres[row + 1]);
      edges_.add(step, chunk.centres[row], chunk.status);
      const Edges<Real> edges = edges_[row];
      radial_.forward(edges, row, blocks_, features_[row]);
      angular_.forward(edges, row, blocks_, features_[row]);
      if (model_.repulsion) repulsions_[row] = repulsion<Real>(model_, chunk.element, edges, nullptr);
    }
    rows_.resize(chunk.size);
    std::iota(rows_.begin(), rows_.end(), 0);
    blocks_.group(rows_, features_);
  }

  // The members' feature gradients are summed, so that the features are differentiated only once.
  void run_networks(const Step& step, Chunk& chunk) {
    const Request& request = step.request;
    by_features_ = shape_as_matrix(by_features_memory_, chunk.size, layout_.size());
    energies_.resize(chunk.size);
    chunk.member_energies.assign(request.member_count, 0);
    for (int index = 0; index < request.member_count; ++index) {
      const int member = request.first_member + index;
      PackedNetwork<Real>& network = packed_[member * model_.element_count() + chunk.element];
      networks_.forward(network, blocks_, features_, kcal_per_hartree / request.member_count,
                        energies_.data());
      if (request.needs_gradients()) networks_.backward(network, blocks_, by_features_, index > 0);

      const double offset = potential_.offset(member, chunk.element);
      for (int row = 0; row < chunk.size; ++row) {
        const int centre = chunk.centres[row];
        const double energy = kcal_per_hartree * (energies_[row] + repulsions_[row] + offset);
        if (!std::isfinite(energy)) chunk.status.mark_bad(centre);
        chunk.member_energies[index] += energy;
        if (request.atom_energies)
          step.atom_energies[centre] += request.scale * energy / request.member_count;
      }
    }
  }

  void compute_forces(const Step& step, Chunk& chunk, SumsWriter& sums) {
    for (int row = 0; row < chunk.size; ++row) {
      if (row + 1 < chunk.size) edges_.prefetch(row + 1);
      const Edges<Real> edges = edges_[row];
      const EdgeSlopes<Real> slopes = forces_.slopes_for(edges);
      radial_.backward(edges, by_features_[row], slopes);
      angular_.backward(edges, row, by_features_[row], slopes);
      if (model_.repulsion) repulsion(model_, chunk.element, edges, slopes.by_distance);
      forces_.tally(step, chunk.centres[row], edges, slopes, chunk, sums);
    }
  }

  const Potential& potential_;
  const Model& model_;
  PackedNetworks<Real>& packed_;
  PackedLayout<Real> layout_;

  EdgeStage<Real> edges_;
  RadialStage<Real> radial_;
  AngularStage<Real> angular_;
  BlockRows<Real> blocks_;
  NetworkStage<Real> networks_;
  ForceStage<Real> forces_;

  std::vector<int> rows_;                      // 0, 1, 2, ...
  std::vector<double> energies_, repulsions_;  // [row], hartree
  Matrix<Real> features_, by_features_;        // [row][feature]; empty blocks are never touched
  AlignedArray<Real> features_memory_, by_features_memory_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
