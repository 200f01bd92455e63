// The single-precision engine: the shared stages around each path's networks.
#pragma once

#include <optional>
#include <utility>

#include "ani/cuda/backend.cuh"
#include "ani/cuda/fixed_angular_terms.cuh"
#include "ani/cuda/paths.h"
#include "ani/cuda/split_networks.h"
#include "ani/gpu/grouped_edge_stage.h"
#include "ani/gpu/in_turn.h"
#include "ani/gpu/member_stage.h"

namespace ani::cuda {

class SinglePaths : public gpu::StagedEngine<float, Backend<float>>, public Paths {
 public:
  SinglePaths(const Potential& potential, const Options& options)
      : StagedEngine(potential, options.limits, options), potential_(potential) {}

  Engine& on(Path path) override {
    if (path != Path::plain && !networks_) {
      backend().use_stream(nullptr);  // the last caller's may be gone
      networks_.emplace(backend(), potential_.model(),
                        SplitNetworks::Source{layout(), model().weights.data(), model().layers.data()});
    }
    if (path == Path::tensor && tall_rows_ == 0) tall_rows_ = networks_->prepare_tall();
    if (path == Path::graph && short_rows_ == 0) short_rows_ = networks_->prepare_short();
    path_ = path;
    return *this;
  }

  bool overflowed() const override { return overflowed_; }
  const Card& card() override { return backend(); }

 private:
  gpu::Report attempt(const Neighborhood& callers, const Results& results, Step& step) override {
    const Card::Recording recording(backend(), path_ == Path::graph);
    const gpu::Report report = StagedEngine::attempt(callers, results, step);
    overflowed_ = report.overflowed != 0;
    return report;
  }

  gpu::Scheme scheme(int centres) const override {
    if (path_ == Path::tensor) return {gpu::Networks::fused, tall_rows_};
    if (path_ == Path::graph) return {gpu::Networks::fused_by_member, short_rows_};
    return StagedEngine::scheme(centres);
  }

  void queue_chunk(const Step& step) override {
    if (path_ == Path::tensor) return queue_tensor(step);
    if (path_ == Path::graph) return queue_graph(step);
    StagedEngine::queue_chunk(step);
  }

  void queue_tensor(const Step& step) {
    using Ani2x = FixedAngularTerms<2, 1>;
    using Ani1x = FixedAngularTerms<1, 2>;
    if (Ani2x::fits(model().featurizer))
      return queue_tensor(step, Ani2x(model().angular_shifts, model().sections));
    if (Ani1x::fits(model().featurizer))
      return queue_tensor(step, Ani1x(model().angular_shifts, model().sections));
    queue_tensor(step, gpu::AnyAngularTerms<float>{});
  }

  template <class Terms>
  void queue_tensor(const Step& step, const Terms& terms) {
    const gpu::GroupedEdgeStage<float> edges{edge_stage(step), step.centres};
    backend().launch(edges, edges.teams());
    queue_tiles(step);
    backend().launch(feature_stage(step, terms), step.centres);
    networks_->run_tall(network_pass(step));
    backend().launch(energy_stage(step, nullptr), step.centres);
    constexpr int resident = 5;  // with one block more, ANI-1x's eight sections would spill
    if (step.request.needs_gradients())
      backend().template launch<gpu::ForceStage<float, Terms>, resident>(force_stage(step, terms),
                                                                         step.centres);
  }

  void queue_graph(const Step& step) {
    launch_few(gpu::in_turn(edge_stage(step), feature_stage(step)), step.centres);
    networks_->run_short(network_pass(step));
    const gpu::EnergyStage<float> energies = energy_stage(step, nullptr);
    if (!step.request.needs_gradients()) return backend().launch(energies, step.centres);
    const gpu::MemberStage<float> members{layout(), step.chunk, step.members.count};
    launch_few(gpu::in_turn(gpu::in_turn(members, energies), force_stage(step)), step.centres);
  }

  // So few blocks leave registers to spare.
  template <class Stage>
  void launch_few(const Stage& stage, int count) {
    backend().launch<Stage, 4>(stage, count);
  }

  NetworkPass network_pass(const Step& step) const {
    const gpu::Chunk<float>& chunk = step.chunk;
    const gpu::Matrix<float> gradients =
        step.request.needs_gradients() ? chunk.gradients : gpu::Matrix<float>{};
    return {networks_->networks(), step.members, model().celu_alpha, layout(),    chunk.tiling,
            chunk.features,        gradients,    chunk.energy_parts, chunk.report};
  }

  const FeatureLayout& layout() const { return model().featurizer.layout; }

  Potential potential_;
  std::optional<SplitNetworks> networks_;  // made when a fast path is first asked for
  int tall_rows_ = 0, short_rows_ = 0;
  Path path_ = Path::plain;
  bool overflowed_ = false;
};

}  // namespace ani::cuda
