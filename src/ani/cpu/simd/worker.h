// One chunk from its neighbor lists to its forces, stage by stage.
#pragma once

#include <cmath>
#include <vector>

#include "ani/cpu/simd/angular.h"
#include "ani/cpu/simd/ensemble.h"
#include "ani/cpu/simd/forces.h"
#include "ani/cpu/simd/radial.h"
#include "ani/cpu/simd/repulsion.h"
#include "ani/units.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class SimdWorker : public Worker {
 public:
  SimdWorker(const Potential& potential, EnsembleWeights<Real>& weights)
      : potential_(potential),
        model_(potential.model()),
        layout_(model_),
        edges_(model_),
        radial_(model_),
        angular_(model_),
        blocks_(layout_),
        ensemble_(model_, weights, pool_),
        features_(pool_.take(weights.chunk_shape().largest + 1, layout_.size())),
        by_features_(pool_.take(weights.chunk_shape().largest + 1, layout_.size())) {}

  void compute(const Step& step, const Request& members, Chunk& chunk, SumsWriter& sums) override {
    chunk.virial = {};
    chunk.status = {};
    compute_features(step, chunk);
    edges_.clear_gradients();
    compute_repulsion(members, chunk);
    run_networks(step, members, chunk);
    if (!step.request.needs_gradients()) return;
    radial_.backward(edges_, by_features_.data);
    angular_.backward(edges_, by_features_.data);
    tally(step, edges_, chunk, sums);
  }

  // Tables of a few kilobytes are left out.
  std::size_t memory_bytes() const override {
    return sizeof(*this) + total_bytes(pool_, edges_, radial_, angular_, ensemble_);
  }

 private:
  void compute_features(const Step& step, Chunk& chunk) {
    edges_.find(step, chunk);
    blocks_.clear();
    radial_.forward(edges_, blocks_, features_);
    angular_.forward(edges_, blocks_, features_);
  }

  void run_networks(const Step& step, const Request& request, Chunk& chunk) {
    const Matrix<const double> energies = ensemble_.run(request, chunk, blocks_, features_, by_features_);
    chunk.member_energies.assign(request.member_count, 0);
    for (int index = 0; index < request.member_count; ++index) {
      const double weight = request.weight(index);
      const double offset = potential_.offset(request.first_member + index, chunk.element);
      for (int row = 0; row < chunk.size; ++row) {
        const int centre = chunk.centres[row];
        const double energy = kcal_per_hartree * (energies[index][row] + repulsions_[row] + offset);
        if (!std::isfinite(energy)) chunk.status.mark_bad(centre);
        chunk.member_energies[index] += energy;
        if (request.atom_energies) step.atom_energies[centre] += request.scale * weight * energy;
      }
    }
  }

  void compute_repulsion(const Request& request, const Chunk& chunk) {
    repulsions_.assign(chunk.size, 0);
    if (!model_.repulsion) return;
    const double weight = kcal_per_hartree * request.total_weight();
    for (int row = 0; row < chunk.size; ++row)
      repulsions_[row] = repulsion(model_, chunk.element, weight, edges_, row);
  }

  const Potential& potential_;
  const Model& model_;
  PackedLayout<Real> layout_;
  MatrixPool<Real> pool_;

  ChunkEdges<Real> edges_;
  RadialStage<Real> radial_;
  AngularStage<Real> angular_;
  BlockRows<Real> blocks_;
  EnsembleStage<Real> ensemble_;

  std::vector<double> repulsions_;       // [row], hartree
  Matrix<Real> features_, by_features_;  // [row, and a spare one][feature]; stale where `blocks_` has none
};

}  // namespace ani::cpu::HWY_NAMESPACE
