// What only an emulator can arrange or count: scarce memory, orders of threads, and traffic.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ani/cuda/cuda_engine.h"
#include "emulator.h"
#include "gpu/device_system.h"
#include "support/compare.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {
namespace {

using emulated::counts;
using emulated::machine;
using testing::AllOf;
using testing::HasSubstr;

class Emulated : public testing::Test {
 protected:
  ~Emulated() override { machine() = {}; }

  std::unique_ptr<Engine> make() const { return cuda::make_engine(potential_, Precision::float32, {}); }

  template <class Work>
  static emulated::Counts count(Work work) {
    counts() = {};
    work();
    return counts();
  }

  Potential potential_{random_model(smooth_shape())};
  System crystal_ = make_system(random_crystal(40, 3, 1), 5);
  Request everything_ = request_everything(0, 3);
};

TEST_F(Emulated, RunningOutOfMemoryAnywhereIsAnErrorThatLosesNothing) {
  const Evaluation expected = evaluate(*make(), crystal_, everything_);
  int failures = 0;
  for (std::size_t spare = 0;; spare = 2 * spare + 1000, ++failures) {
    machine() = {};
    const auto engine = make();
    machine().memory_bytes = emulated::device_bytes_in_use() + spare;
    try {
      evaluate(*engine, crystal_, everything_);
      break;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), AllOf(HasSubstr("out of memory"), HasSubstr("MB"), HasSubstr("more GPUs")));
    }
    machine() = {};
    EXPECT_TRUE(identical(evaluate(*engine, crystal_, everything_), expected));
  }
  EXPECT_GT(failures, 3);
  EXPECT_EQ(emulated::device_bytes_in_use(), 0U);
}

TEST_F(Emulated, LeavesTheCallersGpuCurrentAndOpensNoOther) {
  cuda::Options options;
  options.ordinal = 1;
  const auto use = [&] {
    evaluate(*cuda::make_engine(potential_, Precision::float32, options), crystal_, everything_);
  };
  EXPECT_EQ(count(use).gpus_opened, 0b10U);
  int current = -1;
  cudaGetDevice(&current);
  EXPECT_EQ(current, 0);
}

TEST_F(Emulated, OrderOfThreadsChangesNoBit) {
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    for (const int tall_tiles_from : {0, 1000}) {
      cuda::Options options;
      options.tall_tiles_from = tall_tiles_from;
      const auto engine = cuda::make_engine(potential_, precision, options);
      const Evaluation expected = evaluate(*engine, crystal_, everything_);
      for (const auto order :
           {emulated::Order::forward, emulated::Order::backward, emulated::Order::shuffled}) {
        machine().order = order;
        EXPECT_TRUE(identical(evaluate(*engine, crystal_, everything_), expected));
      }
    }
  }
}

TEST_F(Emulated, SteadyStepAllocatesNothingWaitsOnceAndUploadsNoList) {
  const auto engine = make();
  Neighborhood atoms = crystal_.cluster.neighborhood();
  const auto step = [&] { evaluate(*engine, atoms, everything_); };
  step();
  const emulated::Counts steady = count(step);
  EXPECT_EQ(steady.allocations, 0);
  EXPECT_EQ(steady.waits, 1);
  EXPECT_EQ(steady.pinned_bytes_uploaded, atoms.atom_count * (3 * sizeof(double) + sizeof(int)));
  EXPECT_EQ(steady.pageable_bytes_uploaded, 0U);

  atoms.list.rebuilds = 1;
  const emulated::Counts rebuilt = count(step);
  EXPECT_EQ(rebuilt.allocations, 0);
  EXPECT_EQ(rebuilt.waits, 1);
  EXPECT_GT(rebuilt.pinned_bytes_uploaded,
            steady.pinned_bytes_uploaded + 40 * atoms.list.counts[0] * sizeof(int));
  EXPECT_EQ(rebuilt.pageable_bytes_uploaded, 0U);
}

TEST_F(Emulated, StepInDeviceMemoryMovesOnlyTotals) {
  const auto engine = make();
  DeviceSystem device(crystal_.cluster.neighborhood(), Layout::column_major);
  const auto step = [&] { engine->compute(device.atoms, everything_, device.results); };
  step();
  const emulated::Counts steady = count(step);
  EXPECT_EQ(steady.allocations, 0);
  EXPECT_EQ(steady.waits, 1);
  EXPECT_EQ(steady.pinned_bytes_uploaded + steady.pageable_bytes_uploaded, 0U);
  EXPECT_LT(steady.bytes_downloaded, 200U);
}

// The product's traffic follows its arithmetic. With all seven elements everywhere, it is several times more.
TEST_F(Emulated, OneSoluteDoesNotSlowTheSolvent) {
  const Potential potential(random_model(ModelShape{7, 1, 16, 8, 4, {64}}));
  const auto engine = cuda::make_engine(potential, Precision::float32, {});
  const auto traffic = [&](const Structure& structure) {
    const System system = make_system(structure, 4.1);
    evaluate(*engine, system, Request{});
    return static_cast<double>(count([&] { evaluate(*engine, system, Request{}); }).bytes_copied_to_shared);
  };
  Structure solution = random_molecule(1000, 2, 2);
  const double solvent = traffic(solution);
  solution.elements[555] = 4;
  EXPECT_LT(traffic(solution), 1.2 * solvent);
  EXPECT_GT(traffic(random_molecule(1000, 7, 2)), 4 * solvent);
}

TEST_F(Emulated, ChunksBoundTheMemoryOfALargeSystem) {
  cuda::Options options;
  options.limits.chunk_bytes = 200'000;
  const auto bytes_for = [&](int atoms) {
    const auto engine = cuda::make_engine(potential_, Precision::float32, options);
    const System system = make_system(random_molecule(atoms, 3, 3, 2.5), 4.1);
    DeviceSystem device(system.cluster.neighborhood(), Layout::row_major);
    const std::size_t before = emulated::device_bytes_in_use();
    engine->compute(device.atoms, Request{}, device.results);
    return emulated::device_bytes_in_use() - before;
  };
  EXPECT_LT(bytes_for(1500), bytes_for(500) + 1000 * 100);  // forces and energies alone: 32 bytes an atom
}

TEST_F(Emulated, TimesEachKernel) {
  std::vector<cuda::KernelTime> times;
  cuda::Options options;
  options.kernel_times = &times;
  cuda::make_engine(Potential(random_model(ModelShape{1, 1, 7, 3, 5, {8}})), Precision::float64, options);
  std::vector<std::string> names;
  for (const cuda::KernelTime& time : times) names.push_back(time.seconds > 0 ? time.name : "untimed");
  EXPECT_THAT(names, testing::ElementsAre("edges", "bins", "tiles", "features", "forward 1", "energies",
                                          "backward 1", "forces", "results"));
}

}  // namespace
}  // namespace ani::test
