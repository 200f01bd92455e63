// The CUDA engine's tests that need only CUDA's interface. They run on a card, and on the emulator.

#include <gmock/gmock.h>

#include "ani/cuda/cuda_engine.h"
#include "ani/reference/reference_engine.h"
#include "engine/engine_suite.h"
#include "gpu/device_system.h"

namespace ani::test {
namespace {

// A few dozen centres a chunk, and a few rows of the list at a time.
cuda::Options cramped() {
  cuda::Options options;
  options.limits = {200'000, 2'000};
  return options;
}

cuda::Options tall_tiles() {
  cuda::Options options;
  options.tall_tiles_from = 0;
  return options;
}

cuda::Options on(cuda::Path path) {
  cuda::Options options;
  options.path = path;
  return options;
}

// The suite has networks that are too deep or too wide for a fast path. They run on the plain one, as a
// user's would.
std::unique_ptr<Engine> make_if_suited(const Potential& potential, Precision precision,
                                       cuda::Options options) try {
  return cuda::make_engine(potential, precision, options);
} catch (const cuda::PathUnsuited& reason) {
  EXPECT_THAT(reason.what(), testing::HasSubstr("two or three hidden layers"));
  options.path = cuda::Path::plain;
  return cuda::make_engine(potential, precision, options);
}

EngineUnderTest cuda_engine(const char* name, Precision precision, Memory memory, cuda::Options options) {
  options.startup_check = false;  // some of the suite's models are meant to fail
  // Any other return to the plain path would leave the fast one untested.
  options.log = [](const cuda::PathNote& note) {
    const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
    EXPECT_THAT(test, testing::ContainsRegex("Status|Compressed")) << note.text;
    EXPECT_THAT(note.text, testing::HasSubstr("overflowed"));
  };
  return {name, precision, [=](const Potential& potential) {
            std::unique_ptr<Engine> engine = make_if_suited(potential, precision, options);
            return memory == Memory::host ? std::move(engine) : through_device_memory(std::move(engine));
          }};
}

INSTANTIATE_TEST_SUITE_P(
    Cuda, EngineSuite,
    testing::Values(cuda_engine("single_host", Precision::float32, Memory::host, {}),
                    cuda_engine("single_device_tall", Precision::float32, Memory::device, tall_tiles()),
                    cuda_engine("tensor_device", Precision::float32, Memory::device, on(cuda::Path::tensor)),
                    cuda_engine("graph_host", Precision::float32, Memory::host, on(cuda::Path::graph)),
                    cuda_engine("double_host_cramped", Precision::float64, Memory::host, cramped())),
    engine_name);

Evaluation run(const Potential& potential, Precision precision, const cuda::Options& options,
               const System& system) {
  return evaluate(*cuda::make_engine(potential, precision, options), system,
                  request_everything(0, potential.model().member_count()));
}

testing::AssertionResult matches_reference(const Potential& potential, Precision precision,
                                           const cuda::Options& options, const Structure& structure) {
  const System system = make_system(structure, potential.model().cutoff());
  const Request request = request_everything(0, potential.model().member_count());
  return agree(run(potential, precision, options, system),
               evaluate(*make_reference_engine(potential), system, request), precision);
}

TEST(CudaEngine, ChunksChangeNoBit) {
  const Potential potential(random_model(smooth_shape()));
  const System crystal = make_system(random_crystal(150, 3, 1, 2.2), 4.5);
  EXPECT_TRUE(identical(run(potential, Precision::float32, cramped(), crystal),
                        run(potential, Precision::float32, {}, crystal)));
}

TEST(CudaEngine, TakesDoublesInDeviceMemory) {
  const Potential potential(random_model(smooth_shape()));
  const System crystal = make_system(random_crystal(20, 3, 2), 4.5);
  const auto engine = through_device_memory(cuda::make_engine(potential, Precision::float64, {}));
  EXPECT_TRUE(identical(evaluate(*engine, crystal, request_everything(0, 3)),
                        run(potential, Precision::float64, {}, crystal)));
}

// Many tall tiles of each element, more bands than blocks, and more than one group in each total.
TEST(CudaEngine, HandlesThousandsOfCentres) {
  const Potential potential(random_model(ModelShape{4, 2, 16, 8, 4, {40, 20}}));
  const Structure molecule = random_molecule(2100, 4, 3, 2.3);
  EXPECT_TRUE(matches_reference(potential, Precision::float32, tall_tiles(), molecule));
  EXPECT_TRUE(matches_reference(potential, Precision::float64, {}, molecule));
}

TEST(CudaEngine, HandlesMoreEdgesThanSharedMemoryHolds) {
  const Potential potential(random_model(ModelShape{2, 1, 7, 2, 2}));
  EXPECT_TRUE(matches_reference(potential, Precision::float64, {}, random_crystal(8, 2, 4, 0.62)));
}

TEST(CudaEngine, TakesModelsOfUpToThirtyTwoElements) {
  const Potential most(random_model(ModelShape{32, 1, 2, 1, 1, {4}}));
  Structure molecule = random_molecule(40, 32, 5);
  molecule.elements[7] = molecule.elements[8] = 31;
  EXPECT_TRUE(matches_reference(most, Precision::float64, {}, molecule));
  const Potential more(random_model(ModelShape{33, 1, 2, 1, 1, {4}}));
  EXPECT_THROW(cuda::make_engine(more, Precision::float64, {}), Error);
}

}  // namespace
}  // namespace ani::test
