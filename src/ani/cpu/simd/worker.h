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
#include "ani/units.h"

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
        networks_(model_, pool_),
        features_(pool_.take(largest_chunk + 1, layout_.size())),
        by_features_(pool_.take(largest_chunk + 1, layout_.size())) {}

  void compute(const Step& step, Chunk& chunk, SumsWriter& sums) override {
    chunk.virial = {};
    chunk.status = {};
    compute_features(step, chunk);
    edges_.clear_gradients();
    compute_repulsion(step, chunk);
    run_networks(step, chunk);
    if (!step.request.needs_gradients()) return;
    radial_.backward(edges_, by_features_.data);
    angular_.backward(edges_, by_features_.data);
    tally(step, edges_, chunk, sums);
  }

  // Tables of a few kilobytes are left out.
  std::size_t memory_bytes() const override {
    return sizeof(*this) + total_bytes(pool_, edges_, radial_, angular_);
  }

 private:
  void compute_features(const Step& step, Chunk& chunk) {
    edges_.find(step, chunk);
    blocks_.clear();
    radial_.forward(edges_, blocks_, features_);
    angular_.forward(edges_, blocks_, features_);
    rows_.resize(chunk.size);
    std::iota(rows_.begin(), rows_.end(), 0);
    blocks_.group(rows_, features_);
  }

  // The members' feature gradients are summed, so that the features are differentiated only once.
  void run_networks(const Step& step, Chunk& chunk) {
    const Request& request = step.request;
    energies_.resize(chunk.size);
    chunk.member_energies.assign(request.member_count, 0);
    for (int index = 0; index < request.member_count; ++index) {
      const int member = request.first_member + index;
      PackedNetwork<Real>& network = packed_[member * model_.element_count() + chunk.element];
      const double weight = request.weight(index);
      networks_.forward(network, blocks_, features_, kcal_per_hartree * weight, energies_.data());
      if (request.needs_gradients()) networks_.backward(network, blocks_, by_features_, index > 0);

      const double offset = potential_.offset(member, chunk.element);
      for (int row = 0; row < chunk.size; ++row) {
        const int centre = chunk.centres[row];
        const double energy = kcal_per_hartree * (energies_[row] + repulsions_[row] + offset);
        if (!std::isfinite(energy)) chunk.status.mark_bad(centre);
        chunk.member_energies[index] += energy;
        if (request.atom_energies) step.atom_energies[centre] += request.scale * weight * energy;
      }
    }
  }

  void compute_repulsion(const Step& step, const Chunk& chunk) {
    repulsions_.assign(chunk.size, 0);
    if (!model_.repulsion) return;
    const double weight = kcal_per_hartree * step.request.total_weight();
    for (int row = 0; row < chunk.size; ++row)
      repulsions_[row] = repulsion(model_, chunk.element, weight, edges_, row);
  }

  const Potential& potential_;
  const Model& model_;
  PackedNetworks<Real>& packed_;
  PackedLayout<Real> layout_;
  MatrixPool<Real> pool_;

  ChunkEdges<Real> edges_;
  RadialStage<Real> radial_;
  AngularStage<Real> angular_;
  BlockRows<Real> blocks_;
  NetworkStage<Real> networks_;

  std::vector<int> rows_;                      // 0, 1, 2, ...
  std::vector<double> energies_, repulsions_;  // [row], hartree
  Matrix<Real> features_, by_features_;  // [row, and a spare one][feature]; stale where `blocks_` has none
};

}  // namespace ani::cpu::HWY_NAMESPACE
