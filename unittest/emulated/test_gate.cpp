// The gate and the choice of path, on cards with defects and of other kinds.

#include <filesystem>
#include <utility>

#include "emulator.h"
#include "gpu/device_system.h"
#include "gpu/path_fixture.h"
#include "support/files.h"

namespace ani::test {
namespace {

using emulated::counts;
using emulated::Defect;
using emulated::machine;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::ThrowsMessage;

class Gate : public EachFastPath {
 protected:
  ~Gate() override { machine() = {}; }
};
INSTANTIATE_TEST_SUITE_P(Emulated, Gate, testing::Values(Path::tensor, Path::graph), path_name);

TEST_P(Gate, RejectsEachDefect) {
  EXPECT_NO_THROW(make(GetParam()));
  for (const Defect defect : {Defect::dropped_low_product, Defect::swapped_registers, Defect::skipped_slice,
                              Defect::missing_barrier, Defect::too_few_registers}) {
    machine().defect = defect;
    EXPECT_THAT([&] { make(GetParam()); }, ThrowsMessage<Error>(HasSubstr("failed its check on this card")))
        << "defect " << static_cast<int>(defect);
  }
}

TEST_P(Gate, OrderOfThreadsChangesNoBit) {
  const auto engine = make(GetParam());
  const Evaluation expected = run(*engine);
  for (const auto order : {emulated::Order::forward, emulated::Order::backward}) {
    machine().order = order;
    EXPECT_TRUE(identical(run(*engine), expected));
  }
}

TEST_P(Gate, CardsWithLessSharedMemoryGiveTheSameBits) {
  ModelShape widest{7, 1, 16, 8, 4, {256, 192, 160}};
  widest.elements_differ = false;
  potential_ = Potential(random_model(widest));
  system_ = make_system(random_molecule(150, 2, 1, 2.4), 4.5);
  options_.startup_check = false;
  const Evaluation expected = run(GetParam());
  EXPECT_TRUE(is_right(expected));
  for (const int kibibytes : {163, 99}) {  // an A100 and an L40
    machine().shared_bytes = kibibytes << 10;
    EXPECT_TRUE(identical(run(GetParam()), expected));
  }
  EXPECT_THAT(notes_, IsEmpty());
  machine().shared_bytes = 64 << 10;
  EXPECT_THAT([&] { make(GetParam()); }, ThrowsMessage<cuda::PathUnsuited>(HasSubstr("shared memory")));
}

TEST_P(Gate, RunningOutOfMemoryLosesNothing) {
  options_.startup_check = false;
  for (std::size_t spare = 0; spare < 1'000'000; spare = 3 * spare + 1000) {
    const auto engine = make(GetParam());
    machine().memory_bytes = emulated::device_bytes_in_use() + spare;
    const std::string failure = failure_of([&] { EXPECT_TRUE(is_right(run(*engine))); });
    EXPECT_THAT(failure, testing::AnyOf("", HasSubstr("out of memory")));
    machine() = {};
    EXPECT_TRUE(is_right(run(*engine)));
  }
  EXPECT_THAT(notes_, Contains(AllOf(HasSubstr("is not used"), HasSubstr("out of memory"))));
  EXPECT_EQ(emulated::device_bytes_in_use(), 0U);
}

class Choice : public PathFixture {
 protected:
  Choice() {
    options_.cache = folder_.path();
    machine().product_seconds = 0;
  }
  ~Choice() override { machine() = {}; }

  static constexpr std::optional<Path> automatic{};
  TemporaryFolder folder_{"ani-paths"};
};

TEST_F(Choice, TakesTheFastestPathOfEachSizeAndSaysSo) {
  const auto engine = make(automatic);
  EXPECT_TRUE(identical(run(*engine), run(Path::graph)));
  run(*engine);
  EXPECT_THAT(notes_,
              ElementsAre(StartsWith("path graph for 0 to 63 atoms on a rank and 3 members: plain took")));

  system_ = make_system(random_molecule(300, 3, 2, 2.6), 4.5);
  machine().product_seconds = 1e-6;
  EXPECT_TRUE(identical(run(*engine), run(Path::plain)));
  EXPECT_THAT(notes_.back(),
              AllOf(StartsWith("path plain for 256 to 1023"), HasSubstr("tensor"), HasSubstr("graph")));
}

TEST_F(Choice, IsRememberedButTheGateIsNot) {
  const Evaluation first = run(automatic);
  machine().product_seconds = 1;
  EXPECT_TRUE(identical(run(automatic), first));
  EXPECT_THAT(notes_.back(), AllOf(StartsWith("path graph"), HasSubstr("as timed before")));

  machine().defect = Defect::dropped_low_product;
  EXPECT_TRUE(identical(run(automatic), run(Path::plain)));
  EXPECT_THAT(notes_.back(), StartsWith("path graph is not used, because it failed its check"));

  machine() = {};
  machine().driver_version = 13010;
  run(automatic);
  EXPECT_THAT(notes_.back(), HasSubstr("plain took"));
}

TEST_F(Choice, AFailureIsNotRemembered) {
  machine().defect = Defect::lost_graph_node;
  EXPECT_TRUE(identical(run(automatic), run(Path::plain)));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("failed its check"), StartsWith("path plain")));
  machine().defect = Defect::none;
  EXPECT_TRUE(identical(run(automatic), run(Path::graph)));
}

TEST_F(Choice, APathThatRuinedTheCardIsAvoidedNextTime) {
  machine().defect = Defect::illegal_address;
  EXPECT_THAT([&] { run(automatic); },
              ThrowsMessage<Error>(AllOf(HasSubstr("illegal memory access"), HasSubstr("path plain"))));
  machine().is_ruined = false;  // as in a new process
  EXPECT_TRUE(is_right(run(automatic)));
  EXPECT_THAT(notes_, Contains(AllOf(HasSubstr("a run ended while checking it"), HasSubstr(folder_.path()))));
}

TEST_F(Choice, AnOlderCardRunsThePlainPath) {
  machine().architecture = 75;
  EXPECT_TRUE(identical(run(automatic), run(Path::plain)));
  EXPECT_THAT(notes_, Contains(HasSubstr("compute capability 8.0")));
}

TEST_F(Choice, NeedsNoCache) {
  write_file(folder_ / "file", "");
  options_.cache = folder_ / "file/paths";
  EXPECT_TRUE(identical(run(automatic), run(Path::graph)));
}

TEST_F(Choice, SteadyStepOfASmallSystemIsOneGraphOfFourKernels) {
  const auto engine = make(Path::graph);
  DeviceSystem device(system_.cluster.neighborhood(), Layout::column_major);
  Request with_virial;
  with_virial.virial = true;
  const auto two_steps = [&](const Neighborhood& atoms, Results& results) {
    counts() = {};
    engine->compute(atoms, {}, results);
    engine->compute(atoms, with_virial, results);
    return counts();
  };
  std::vector<double> forces(3 * device.atoms.atom_count);
  Results on_host;
  on_host.forces = {forces.data(), 3};
  Neighborhood host = system_.cluster.neighborhood();
  for (const auto& [atoms, results] : {std::pair{&device.atoms, &device.results}, {&host, &on_host}}) {
    for (int round = 0; round < 3; ++round) two_steps(*atoms, *results);
    const emulated::Counts steady = two_steps(*atoms, *results);
    EXPECT_EQ(steady.submissions, atoms == &host ? 4 : 2);  // a host's atoms go up in one copy
    EXPECT_EQ(steady.kernels, 8);
    EXPECT_EQ(steady.waits, 2);
    EXPECT_EQ(steady.allocations + steady.graphs_made, 0);
    ++atoms->list.rebuilds;
    EXPECT_EQ(two_steps(*atoms, *results).graphs_made, 0);
  }
}

}  // namespace
}  // namespace ani::test
