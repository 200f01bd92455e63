// The engines that need nothing but a CPU.

#include "ani/reference/reference_engine.h"
#include "engine/engine_suite.h"

namespace ani::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Reference, EngineSuite,
                         testing::Values(EngineUnderTest{"double", Precision::float64,
                                                         make_reference_engine}),
                         engine_name);

}  // namespace
}  // namespace ani::test
