// What the engine suite leaves out of the fast paths. These tests run on a card, and on the emulator.

#include <cmath>
#include <cstdio>

#include "ani/cuda/gate.h"
#include "ani/cuda/precisions.h"
#include "ani/io/model_file.h"
#include "gpu/path_fixture.h"
#include "support/files.h"

namespace ani::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class CudaPaths : public EachFastPath {};
INSTANTIATE_TEST_SUITE_P(Cuda, CudaPaths, testing::Values(Path::tensor, Path::graph), path_name);

ModelShape shape_with(const std::vector<int>& hidden) {
  ModelShape shape;
  shape.members = 2;
  shape.hidden = hidden;
  shape.elements_differ = false;
  return shape;
}

TEST_P(CudaPaths, PassesTheGateWithRoomToSpare) {
  const Potential ani1x(std::make_shared<Model>(read_model(source_path("potentials/ani1x.safetensors"))));
  const double share = cuda::gate(*cuda::make_single_engine(ani1x, {}), GetParam(), ani1x.model());
  std::printf("path %s: the gate's largest error is %.2f of its limit\n", name_of(GetParam()).c_str(), share);
  EXPECT_GT(share, 0);
  EXPECT_LT(share, 0.5);
}

TEST_P(CudaPaths, TakesTheWidestAndTheNarrowestLayers) {
  options_.startup_check = false;
  for (const std::vector<int>& hidden : {std::vector{256, 192, 160}, {33, 190, 1}, {1, 1}}) {
    for (const Activation activation : {Activation::celu, Activation::gelu}) {
      ModelShape shape = shape_with(hidden);
      shape.activation = activation;
      potential_ = Potential(random_model(shape));
      EXPECT_TRUE(is_right(run(GetParam()))) << "first width " << hidden[0];
    }
  }
  EXPECT_THAT(notes_, IsEmpty());
}

TEST_P(CudaPaths, RefusesOtherNetworksByName) {
  for (const std::vector<int>& hidden : {std::vector{8}, {8, 8, 8, 8}, {257, 8}, {8, 193}, {8, 8, 161}}) {
    potential_ = Potential(random_model(shape_with(hidden)));
    EXPECT_THAT([&] { make(GetParam()); },
                ThrowsMessage<cuda::PathUnsuited>(AllOf(HasSubstr("hidden layers"), HasSubstr("path auto"))));
  }
}

// Plain half precision would be a thousand times worse.
TEST_P(CudaPaths, IsAsAccurateAsThePlainPath) {
  potential_ = Potential(random_model(shape_with({160, 128, 96})));
  const Evaluation exact = run(*make_reference_engine(potential_));
  const auto error = [&](const Evaluation& found) {
    double squares = 0;
    for (std::size_t i = 0; i < exact.forces.size(); ++i)
      squares += std::pow(found.forces[i] - exact.forces[i], 2);
    return std::sqrt(squares);
  };
  const Evaluation fast = run(GetParam()), plain = run(Path::plain);
  EXPECT_FALSE(identical(fast, plain));
  EXPECT_LT(error(fast), 2 * error(plain));
}

TEST_P(CudaPaths, ChunksChangeNoBit) {
  system_ = make_system(random_crystal(150, 3, 1, 2.2), 4.5);
  const Evaluation whole = run(GetParam());
  options_.limits.chunk_bytes = 200'000;
  EXPECT_TRUE(identical(run(GetParam()), whole));
  EXPECT_TRUE(is_right(whole));
}

// Each is undone in the next layer, so that only the numbers between the two are out of range.
TEST_P(CudaPaths, OverflowRedoesTheStepOnThePlainPath) {
  options_.startup_check = false;
  for (const float factor : {1e5F, 1e-5F}) {  // the activations overflow; or their gradients do
    const std::shared_ptr<Model> model = random_model(shape_with({20, 20, 20}));
    for (float& weight : model->members[1][2][0].weights) weight *= factor;
    for (float& weight : model->members[1][2][1].weights) weight /= factor;
    model->members[1][2][0].biases.clear();
    potential_ = Potential(model);
    notes_.clear();
    const auto engine = make(GetParam());
    const Evaluation plain = run(Path::plain);
    for (int step = 0; step < 3; ++step) EXPECT_TRUE(identical(run(*engine), plain));
    EXPECT_THAT(notes_, ElementsAre(AllOf(HasSubstr("overflowed"), HasSubstr("plain path redid"))));

    // The member that stays in range is fast again.
    const Request first = request_everything(0, 1);
    EXPECT_FALSE(identical(evaluate(*engine, system_, first), evaluate(*make(Path::plain), system_, first)));
  }
}

// A graph is replayed from a step's second time on, so each change is run three times.
TEST_P(CudaPaths, RepeatedStepsSeeEveryChange) {
  const auto engine = make(GetParam());
  const auto reference = make_reference_engine(potential_);
  Neighborhood atoms = system_.cluster.neighborhood();
  Request request = everything();
  const auto expect_right = [&](const char* change) {
    const Evaluation expected = evaluate(*reference, atoms, request);
    for (int step = 0; step < 3; ++step) {
      EXPECT_TRUE(agree(evaluate(*engine, atoms, request), expected, Precision::float32)) << change;
    }
  };
  expect_right("nothing");
  std::vector<double> positions(atoms.positions.data, atoms.positions.data + 3 * atoms.atom_count);
  positions[4] += 0.2;
  atoms.positions.data = positions.data();
  expect_right("a position");
  request.member_weights = {2, -3, 0.5};
  expect_right("the weights");
  request.scale = 0.3;
  expect_right("the scale");
  request = request_everything(1, 2);
  expect_right("the members");
  --atoms.centre_count;
  expect_right("the centres");
  const System dense = make_system(random_crystal(8, 3, 2, 1.3), 4.5);
  atoms = dense.cluster.neighborhood();
  expect_right("the room for edges");
  EXPECT_THAT(notes_, IsEmpty());
}

}  // namespace
}  // namespace ani::test
