// The common engine suite on the portable engine.

#include <Kokkos_Core.hpp>

#include "engine/engine_suite.h"
#include "portable_engine.h"

namespace ani::test {
namespace {

constexpr int threads = 2;

class KokkosRuntime : public testing::Environment {
  void SetUp() override {
    Kokkos::initialize(Kokkos::InitializationSettings().set_num_threads(threads).set_disable_warnings(true));
  }
  void TearDown() override { Kokkos::finalize(); }
};
const auto* const runtime = testing::AddGlobalTestEnvironment(new KokkosRuntime);

EngineUnderTest portable(const std::string& name, Precision precision, int team_size) {
  return {name, precision, [=](const Potential& potential) {
            return make_portable_engine(potential, precision, Memory::device, team_size);
          }};
}

// A host runs teams of one. Only larger teams reach the barriers, sums and scans that a GPU needs.
INSTANTIATE_TEST_SUITE_P(Portable, EngineSuite,
                         testing::Values(portable("single", Precision::float32, 1),
                                         portable("double", Precision::float64, 1),
                                         portable("double_shared_teams", Precision::float64, threads)),
                         engine_name);

}  // namespace
}  // namespace ani::test
