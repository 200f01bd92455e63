// What only an emulator can arrange or count: machines of every kind, orders of threads, and traffic.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ani/cuda/cuda_engine.h"
#include "ani/factory.h"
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
using testing::ThrowsMessage;

class Emulated : public testing::Test {
 protected:
  ~Emulated() override { machine() = {}; }

  EngineChoice choose(Device device, int rank_on_node = 0) const {
    EngineOptions options;
    options.device = device;
    options.rank_on_node = rank_on_node;
    return make_engine(potential_, options);
  }

  void expect_no_gpu(const char* cause, const char* remedy) const {
    const auto says_why = AllOf(HasSubstr(cause), HasSubstr(remedy));
    EXPECT_THAT([&] { choose(Device::cuda); },
                ThrowsMessage<Error>(AllOf(says_why, HasSubstr("device cpu"))));
    const EngineChoice fallback = choose(Device::automatic);
    EXPECT_THAT(fallback.note, says_why);
    EXPECT_THAT(fallback.engine->description(), testing::Not(HasSubstr("CUDA")));
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  }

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

TEST_F(Emulated, RanksTakeTheGpusInTurnAndNameThem) {
  EXPECT_THAT(choose(Device::automatic, 0).engine->description(), HasSubstr("CUDA, GPU 0: emulated"));
  EXPECT_THAT(choose(Device::cuda, 3).engine->description(), HasSubstr("GPU 1"));
  EXPECT_THAT(choose(Device::cpu).engine->description(), testing::Not(HasSubstr("GPU")));
  EXPECT_EQ(choose(Device::automatic).note, "");

  EngineOptions options;
  options.gpu = 1;
  EXPECT_THAT(make_engine(potential_, options).engine->description(), HasSubstr("GPU 1"));
}

TEST_F(Emulated, EnginesOnTwoGpusTakeTurns) {
  const EngineChoice first = choose(Device::cuda, 0), second = choose(Device::cuda, 1);
  EXPECT_TRUE(identical(evaluate(*first.engine, crystal_, everything_),
                        evaluate(*second.engine, crystal_, everything_)));
}

TEST_F(Emulated, SaysThatThereIsNoDriver) {
  machine().driver_version = 0;
  expect_no_gpu("no NVIDIA driver", "GPU node");
}

TEST_F(Emulated, SaysThatTheDriverIsTooOld) {
  machine().driver_version = 12040;
  expect_no_gpu("supports CUDA 12.4, but this build uses 13.0", "update the driver");
}

TEST_F(Emulated, SaysThatNoGpuIsVisible) {
  machine().gpus = 0;
  expect_no_gpu("no GPU is visible", "CUDA_VISIBLE_DEVICES");
}

TEST_F(Emulated, SaysThatTheBuildLacksTheCardsCode) {
  machine().has_code = false;
  expect_no_gpu("no code for GPU 0", "CMAKE_CUDA_ARCHITECTURES=90");
}

TEST_F(Emulated, SaysThatTheCardIsTaken) {
  machine().is_taken = true;
  expect_no_gpu("busy", "nvidia-smi");
}

TEST_F(Emulated, StartUpCheckStopsABrokenCard) {
  machine().loses_large_uploads = true;
  EXPECT_THAT([&] { choose(Device::automatic); },
              ThrowsMessage<Error>(HasSubstr("failed its start-up check")));
}

TEST_F(Emulated, RunningOutOfMemoryAnywhereIsAnErrorThatLosesNothing) {
  const Evaluation expected = evaluate(*choose(Device::cuda).engine, crystal_, everything_);
  int failures = 0;
  for (std::size_t spare = 0;; spare = 2 * spare + 1000, ++failures) {
    machine() = {};
    const EngineChoice choice = choose(Device::cuda);
    machine().memory_bytes = emulated::device_bytes_in_use() + spare;
    try {
      evaluate(*choice.engine, crystal_, everything_);
      break;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), AllOf(HasSubstr("out of memory"), HasSubstr("MB"), HasSubstr("more GPUs")));
    }
    machine() = {};
    EXPECT_TRUE(identical(evaluate(*choice.engine, crystal_, everything_), expected));
  }
  EXPECT_GT(failures, 3);
  EXPECT_EQ(emulated::device_bytes_in_use(), 0U);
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
  const EngineChoice choice = choose(Device::cuda);
  Neighborhood atoms = crystal_.cluster.neighborhood();
  const auto step = [&] { evaluate(*choice.engine, atoms, everything_); };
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
  const EngineChoice choice = choose(Device::cuda);
  DeviceSystem device(crystal_.cluster.neighborhood(), Layout::column_major);
  const auto step = [&] { choice.engine->compute(device.atoms, everything_, device.results); };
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
                                          "backward 1", "forces", "totals", "conversion"));
}

}  // namespace
}  // namespace ani::test
