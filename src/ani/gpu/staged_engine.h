// The engine that runs the stages, on any back end (see backend.h).
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "ani/engine.h"
#include "ani/gpu/device_model.h"
#include "ani/gpu/dispersion.h"
#include "ani/gpu/edge_stage.h"
#include "ani/gpu/energy_stage.h"
#include "ani/gpu/feature_stage.h"
#include "ani/gpu/force_stage.h"
#include "ani/gpu/memory_limits.h"
#include "ani/gpu/outputs.h"
#include "ani/gpu/tile_stages.h"
#include "ani/gpu/transfers.h"
#include "ani/gpu/workspace.h"

namespace ani::gpu {

// Only the device knows how many edges, elements and blocks there are. So the host queues a whole evaluation
// at sizes that it can bound, and waits once, at the end.
template <class T, class Backend>
class StagedEngine : public Engine {
 public:
  template <class... BackendArguments>
  StagedEngine(const Potential& potential, const MemoryLimits& limits, BackendArguments&&... arguments)
      : backend_(std::forward<BackendArguments>(arguments)...),
        chunk_bytes_(limits.chunk_bytes),
        model_(backend_, potential),
        workspace_(backend_, model_),
        upload_(backend_, limits.list_piece_bytes),
        dispersion_(backend_, potential.model(), limits.list_piece_bytes),
        outputs_(backend_),
        device_weights_(backend_) {}

  std::string description() const override { return backend_.description(); }
  std::size_t memory_bytes() const override { return backend_.memory_bytes(); }
  Backend& backend() { return backend_; }

  void compute(const Neighborhood& neighborhood, const Request& request, Results& results) override {
    require_members(request, model_.member_count);
    backend_.use_stream(neighborhood.stream);
    Step step{upload_(neighborhood.for_cutoff(model_.featurizer.edge_cutoff)), request,
              upload_members(request)};
    if (dispersion_.is_wanted(request)) dispersion_.find_coordination(neighborhood);
    Report report{};
    do {
      make_room(capacity_.edges, report.edges_wanted);
      make_room(capacity_.near_edges, report.near_edges_wanted);
      report = attempt(neighborhood, results, step);
    } while (report.edges_wanted != 0);
    outputs_.deliver(report, results);
  }

 protected:
  // An evaluation on the device, and the chunk that it has reached.
  struct Step {
    Neighborhood atoms;
    const Request& request;
    Members members;
    Targets<T> targets = {};
    Chunk<T> chunk = {};
    int centres = 0;  // of the chunk
  };

  // An engine with other kernels for the networks overrides these three.

  virtual Report attempt(const Neighborhood& callers, const Results& results, Step& step) {
    step.targets = outputs_.start(callers, step.request, results);
    if (step.atoms.centre_count > 0) queue_chunks(step);
    return outputs_.finish();
  }

  virtual Scheme scheme(int centres) const {
    return {Networks::by_layers, backend_.template tile_rows<T>(centres)};
  }

  virtual void queue_chunk(const Step& step) {
    const int depth = static_cast<int>(model_.layer_widths.size());
    backend_.launch(edge_stage(step), step.centres);
    queue_tiles(step);
    backend_.launch(feature_stage(step), step.centres);
    for (int layer = 0; layer < depth; ++layer) {
      backend_.multiply(workspace_.product(Pass::forward, layer, step.chunk, step.members));
    }
    backend_.launch(energy_stage(step, model_.readout_widths.data()), step.centres);
    if (!step.request.needs_gradients()) return;

    for (int layer = depth - 1; layer >= 0; --layer) {
      backend_.multiply(workspace_.product(Pass::backward, layer, step.chunk, step.members));
    }
    backend_.launch(force_stage(step), step.centres);
  }

  const DeviceModel<T, Metered<Backend>>& model() const { return model_; }

  EdgeStage<T> edge_stage(const Step& step) const { return {step.atoms, model_.featurizer, step.chunk}; }

  template <class Terms = AnyAngularTerms<T>>
  FeatureStage<T, Terms> feature_stage(const Step& step, const Terms& terms = {}) const {
    return {model_.featurizer, step.chunk, terms};
  }

  EnergyStage<T> energy_stage(const Step& step, const int* readout_widths) const {
    const Targets<T>& to = step.targets;
    return {model_.featurizer,  step.chunk,  readout_widths,     model_.offsets.data(), step.members,
            step.request.scale, to.energies, to.member_energies, to.atom_energies};
  }

  template <class Terms = AnyAngularTerms<T>>
  ForceStage<T, Terms> force_stage(const Step& step, const Terms& terms = {}) const {
    return {model_.featurizer, step.chunk,           static_cast<T>(step.request.total_weight()),
            step.targets.sums, step.targets.virials, terms};
  }

  void queue_tiles(const Step& step) {
    const FeatureLayout& layout = model_.featurizer.layout;
    backend_.launch(BinStage{layout.elements, step.chunk.tiling}, layout.elements);
    backend_.launch(TileStage{layout, step.chunk.tiling}, step.chunk.tiling.tile_count);
  }

 private:
  static void make_room(int& capacity, Word wanted) {
    const int count = static_cast<int>(wanted);
    capacity = std::max(capacity, round_up(count + count / 8, 8));
  }

  Members upload_members(const Request& request) {
    weights_.resize(request.member_count);
    for (int member = 0; member < request.member_count; ++member) weights_[member] = request.weight(member);
    return {request.first_member, request.member_count, device_weights_.of(weights_.data(), weights_.size())};
  }

  void queue_chunks(Step& step) {
    const int centres = step.atoms.centre_count;
    const Scheme chosen = scheme(centres);
    const std::size_t fitting =
        chunk_bytes_ / workspace_.bytes_per_centre(chosen.networks, capacity_, step.members.count);
    const int chunks = divide_up(centres, static_cast<int>(std::clamp<std::size_t>(fitting, 1, centres)));
    const int size = divide_up(centres, chunks);

    step.chunk = workspace_.reserve(size, chosen, capacity_, step.members.count);
    step.chunk.report = step.targets.report;
    for (int& first = step.chunk.first_centre; first < centres; first += size) {
      step.centres = std::min(size, centres - first);
      workspace_.empty_bins();
      queue_chunk(step);
    }
    if (dispersion_.is_wanted(step.request)) dispersion_.queue(step.request, step.targets);
  }

  Metered<Backend> backend_;
  std::size_t chunk_bytes_;
  Capacity capacity_{80, 32};  // enough for water
  DeviceModel<T, Metered<Backend>> model_;
  Workspace<T, Metered<Backend>> workspace_;
  AtomUpload<Metered<Backend>> upload_;
  Dispersion<T, Metered<Backend>> dispersion_;
  Outputs<T, Metered<Backend>> outputs_;
  std::vector<double> weights_;  // [requested member]
  Mirror<double, Metered<Backend>> device_weights_;
};

}  // namespace ani::gpu
