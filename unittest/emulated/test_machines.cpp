// Which engine the factory chooses, and what it says, on machines of every kind.

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "ani/error.h"
#include "ani/factory.h"
#include "emulator.h"
#include "support/compare.h"
#include "support/files.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {
namespace {

using emulated::machine;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Machines : public testing::Test {
 protected:
  Machines() { setenv("ML_ANI_CACHE", cache_.path().c_str(), 1); }
  ~Machines() override { machine() = {}; }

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

  TemporaryFolder cache_{"ani-cache"};
  Potential potential_{random_model(smooth_shape())};
  System crystal_ = make_system(random_crystal(40, 3, 1), 5);
  Request everything_ = request_everything(0, 3);
};

TEST_F(Machines, RanksTakeTheGpusInTurnAndNameThem) {
  EXPECT_THAT(choose(Device::automatic, 0).engine->description(), HasSubstr("CUDA, GPU 0: emulated"));
  EXPECT_THAT(choose(Device::cuda, 3).engine->description(), HasSubstr("GPU 1"));
  EXPECT_THAT(choose(Device::cpu).engine->description(), testing::Not(HasSubstr("GPU")));
  EXPECT_EQ(choose(Device::automatic).note, "");

  EngineOptions options;
  options.gpu = 1;
  EXPECT_THAT(make_engine(potential_, options).engine->description(), HasSubstr("GPU 1"));
}

TEST_F(Machines, EnginesOnTwoGpusTakeTurns) {
  const EngineChoice first = choose(Device::cuda, 0), second = choose(Device::cuda, 1);
  EXPECT_TRUE(identical(evaluate(*first.engine, crystal_, everything_),
                        evaluate(*second.engine, crystal_, everything_)));
}

TEST_F(Machines, ChoiceOfPathIsKeptInTheUsersCache) {
  const EngineChoice choice = choose(Device::cuda);
  EXPECT_THAT(choice.engine->description(), HasSubstr("path auto"));
  evaluate(*choice.engine, crystal_, everything_);
  EXPECT_FALSE(std::filesystem::is_empty(cache_ / "paths"));
}

TEST_F(Machines, SaysThatThereIsNoDriver) {
  machine().driver_version = 0;
  expect_no_gpu("no NVIDIA driver", "GPU node");
}

TEST_F(Machines, SaysThatTheDriverIsTooOld) {
  machine().driver_version = 12040;
  expect_no_gpu("supports CUDA 12.4, but this build uses 13.0", "update the driver");
}

TEST_F(Machines, SaysThatNoGpuIsVisible) {
  machine().gpus = 0;
  expect_no_gpu("no GPU is visible", "CUDA_VISIBLE_DEVICES");
}

TEST_F(Machines, SaysThatTheBuildLacksTheCardsCode) {
  machine().has_code = false;
  expect_no_gpu("no code for GPU 0", "CMAKE_CUDA_ARCHITECTURES=90");
}

TEST_F(Machines, SaysThatTheCardIsTaken) {
  machine().is_taken = true;
  expect_no_gpu("busy", "nvidia-smi");
}

TEST_F(Machines, StartUpCheckStopsABrokenCard) {
  machine().loses_large_uploads = true;
  EXPECT_THAT([&] { choose(Device::automatic); },
              ThrowsMessage<Error>(HasSubstr("failed its start-up check")));
}

}  // namespace
}  // namespace ani::test
