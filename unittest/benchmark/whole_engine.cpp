// The CPU engine from positions to forces, on each instruction set.

#include <benchmark/benchmark.h>

#include "ani/cluster.h"
#include "ani/cpu/cpu_engine.h"
#include "benchmark/workload.h"

namespace ani::test {
namespace {

void time_engine(benchmark::State& state, const cpu::InstructionSet& set, const char* system,
                 Precision precision) {
  const Neighborhood atoms = benchmark_system(system);
  const auto engine = make_cpu_engine(benchmark_potential(), precision, 1, set);
  Request request;
  request.member_count = static_cast<int>(state.range(0));
  request.virial = state.range(1) != 0;
  evaluate(*engine, atoms, request);  // packs the weights
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(evaluate(*engine, atoms, request));
  state.SetItemsProcessed(state.iterations() * atoms.owned_count);
}

[[maybe_unused]] const bool registered = [] {
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    if (!set.is_supported) continue;
    const auto add = [&](const char* system, const char* name, Precision precision) {
      return benchmark::RegisterBenchmark((set.key + "/engine/" + system + name).c_str(), time_engine, set,
                                          system, precision)
          ->ArgNames({"members", "virial"})
          ->Unit(benchmark::kMillisecond);
    };
    for (const char* system : {"water", "mixed", "dipeptide"})
      add(system, "", Precision::float32)->ArgsProduct({{1, 8}, {0, 1}});
    add("water", "/double", Precision::float64)->ArgsProduct({{1, 8}, {0}});
  }
  return true;
}();

}  // namespace
}  // namespace ani::test
