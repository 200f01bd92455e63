// The engines that need nothing but a CPU.

#include "ani/cpu/cpu_engine.h"
#include "ani/reference/reference_engine.h"
#include "engine/engine_suite.h"
#include "engine/plain_matrix_unit.h"

namespace ani::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Reference, EngineSuite,
                         testing::Values(EngineUnderTest{"double", Precision::float64,
                                                         make_reference_engine}),
                         engine_name);

// Each instruction set is forced in turn. Double precision runs on three threads, and single on one.
std::vector<EngineUnderTest> cpu_engines() {
  std::vector<EngineUnderTest> engines;
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    const auto add = [&](const std::string& suffix, Precision precision, int threads) {
      engines.push_back(
          {set.key + suffix, precision,
           [=](const Potential& potential) { return make_cpu_engine(potential, precision, threads, set); },
           set.is_supported ? "" : "this processor lacks " + set.key});
    };
    add("_single", Precision::float32, 1);
    if (set.key != "amx") add("_double_threads", Precision::float64, 3);
  }
  cpu::InstructionSet stand_in = cpu::chosen_instruction_set();
  stand_in.matrix_unit = &plain_matrix_unit();
  engines.push_back({"plain_matrix_unit_threads", Precision::float32, [=](const Potential& potential) {
                       return make_cpu_engine(potential, Precision::float32, 2, stand_in);
                     }});
  return engines;
}

INSTANTIATE_TEST_SUITE_P(Cpu, EngineSuite, testing::ValuesIn(cpu_engines()), engine_name);

}  // namespace
}  // namespace ani::test
