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
    const Neighborhood atoms = upload_(neighborhood.for_cutoff(model_.featurizer.edge_cutoff));
    const Members members = upload_members(request);
    if (dispersion_.is_wanted(request)) dispersion_.find_coordination(neighborhood);
    Report report{};
    do {
      make_room(capacity_.edges, report.edges_wanted);
      make_room(capacity_.near_edges, report.near_edges_wanted);
      queue_chunks(atoms, request, members, outputs_.start(neighborhood, request, results));
      report = outputs_.finish();
    } while (report.edges_wanted != 0);
    outputs_.deliver(report, results);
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

  void queue_chunks(const Neighborhood& atoms, const Request& request, const Members& members,
                    const Targets<T>& targets) {
    const int centres = atoms.centre_count;
    if (centres == 0) return;
    const std::size_t fitting = chunk_bytes_ / workspace_.bytes_per_centre(capacity_, request.member_count);
    const int chunks = divide_up(centres, static_cast<int>(std::clamp<std::size_t>(fitting, 1, centres)));
    const int size = divide_up(centres, chunks);

    const int tile_rows = backend_.template tile_rows<T>(centres);
    Chunk<T> chunk = workspace_.reserve(size, tile_rows, capacity_, request.member_count);
    chunk.report = targets.report;
    for (chunk.first_centre = 0; chunk.first_centre < centres; chunk.first_centre += size) {
      queue_chunk(atoms, request, members, targets, chunk, std::min(size, centres - chunk.first_centre));
    }
    if (dispersion_.is_wanted(request)) dispersion_.queue(request, targets);
  }

  void queue_chunk(const Neighborhood& atoms, const Request& request, const Members& members,
                   const Targets<T>& targets, const Chunk<T>& chunk, int centres) {
    const Featurizer<T>& model = model_.featurizer;
    const int elements = model.layout.elements;
    const int depth = static_cast<int>(model_.layer_widths.size());

    workspace_.empty_bins();
    backend_.launch(EdgeStage<T>{atoms, model, chunk}, centres);
    backend_.launch(BinStage{elements, chunk.tiling}, elements);
    backend_.launch(TileStage{model.layout, chunk.tiling}, chunk.tiling.tile_count);
    backend_.launch(FeatureStage<T>{model, chunk}, centres);
    for (int layer = 0; layer < depth; ++layer) {
      backend_.multiply(workspace_.product(Pass::forward, layer, chunk, members));
    }
    backend_.launch(
        EnergyStage<T>{model, chunk, model_.readout_widths.data(), model_.offsets.data(), members,
                       request.scale, targets.energies, targets.member_energies, targets.atom_energies},
        centres);
    if (!request.needs_gradients()) return;

    for (int layer = depth - 1; layer >= 0; --layer) {
      backend_.multiply(workspace_.product(Pass::backward, layer, chunk, members));
    }
    backend_.launch(
        ForceStage<T>{model, chunk, static_cast<T>(request.total_weight()), targets.sums, targets.virials},
        centres);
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
