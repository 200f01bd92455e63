// Each stage of the SIMD kernels on one chunk of hydrogens, in single precision. Items are centres.
// This file is compiled once per instruction set.

#include <benchmark/benchmark.h>

#include <string>

#include "ani/cpu/flush_denormals.h"
#include "ani/cpu/instruction_set.h"
#include "benchmark/workload.h"

// The order matters: see target.h.
#include "ani/cpu/simd/target.h"

#include "ani/cpu/simd/worker.h"

namespace ani::cpu::HWY_NAMESPACE {

class Stages {
 public:
  explicit Stages(const Neighborhood& system)
      : model_(test::benchmark_potential().model()),
        centres_(test::hydrogens(system, vector_chunks.largest)),
        rows_(centres_.size()),
        layout_(model_),
        edges_(model_),
        radial_(model_),
        angular_(model_),
        blocks_(layout_),
        networks_(model_, pool_, vector_chunks.largest),
        network_(model_, model_.members[0][0]),
        energies_(centres_.size()),
        sums_(force_columns * std::size_t(system.atom_count)),
        atoms_(system.atom_count),
        rough_atoms_(system.atom_count) {
    for (int atom = 0; atom < system.atom_count; ++atom)
      load_atom(system, atom, atoms_[atom], rough_atoms_[atom]);
    step_ = {atoms_.data(), rough_atoms_.data(), system.list, Request{}, {}};
    chunk_.centres = centres_.data();
    chunk_.size = size();
    writer_.open({sums_.data(), force_columns}, true);
    std::iota(rows_.begin(), rows_.end(), 0);
    features_ = pool_.take(size() + 1, layout_.size());
    by_features_ = pool_.take(size() + 1, layout_.size());
    edges();
    edges_.clear_gradients();
    radial_forward();
    angular_.forward(edges_, blocks_, features_);
    blocks_.group(rows_, features_);
    networks();
  }

  int size() const { return static_cast<int>(centres_.size()); }

  void edges() { edges_.find(step_, chunk_); }
  void radial_forward() {
    blocks_.clear();
    radial_.forward(edges_, blocks_, features_);
  }
  void angular_forward() {
    blocks_.clear();
    angular_.forward(edges_, blocks_, features_);
  }
  void networks_forward() { networks_.forward(network_, blocks_, features_, 1, energies_.data()); }
  void networks() {
    networks_forward();
    networks_.backward(network_, blocks_, by_features_, false);
  }
  void radial_backward() { radial_.backward(edges_, by_features_.data); }
  void angular_backward() { angular_.backward(edges_, by_features_.data); }
  void forces() { tally(step_, edges_, chunk_, writer_); }

 private:
  const Model& model_;
  std::vector<int> centres_, rows_;
  PackedLayout<float> layout_;
  MatrixPool<float> pool_;
  ChunkEdges<float> edges_;
  RadialStage<float> radial_;
  AngularStage<float> angular_;
  BlockRows<float> blocks_;
  NetworkStage<float> networks_;
  PackedNetwork<float> network_;

  std::vector<double> energies_;
  std::vector<std::uint64_t> sums_;
  std::vector<Atom> atoms_;
  std::vector<RoughAtom> rough_atoms_;
  Step step_;
  Chunk chunk_;
  SumsWriter writer_;
  Matrix<float> features_, by_features_;
};

void time_stage(benchmark::State& state, const char* system, void (Stages::*stage)()) {
  [[maybe_unused]] const FlushDenormals mode;
  Stages stages(test::benchmark_system(system));
  for ([[maybe_unused]] auto iteration : state) (stages.*stage)();
  state.SetItemsProcessed(state.iterations() * stages.size());
}

}  // namespace ani::cpu::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

namespace ani::cpu::HWY_NAMESPACE {

[[maybe_unused]] static const bool registered = [] {
  const std::pair<const char*, void (Stages::*)()> stages[] = {
      {"edges", &Stages::edges},
      {"radial_forward", &Stages::radial_forward},
      {"angular_forward", &Stages::angular_forward},
      {"networks_forward", &Stages::networks_forward},
      {"networks_both_ways", &Stages::networks},
      {"radial_backward", &Stages::radial_backward},
      {"angular_backward", &Stages::angular_backward},
      {"forces", &Stages::forces}};
  for (const InstructionSet& set : instruction_sets()) {
    if (set.key != ANI_INSTRUCTION_SET || !set.is_supported) continue;
    for (const char* system : {"water", "mixed", "dipeptide"}) {
      for (const auto& [name, stage] : stages) {
        benchmark::RegisterBenchmark((set.key + "/stage/" + system + "/" + name).c_str(), time_stage, system,
                                     stage)
            ->Unit(benchmark::kMicrosecond);
      }
    }
  }
  return true;
}();

}  // namespace ani::cpu::HWY_NAMESPACE
