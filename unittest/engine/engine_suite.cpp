#include "engine/engine_suite.h"

#include "ani/reference/reference_engine.h"
#include "support/textbook.h"

namespace ani::test {

void EngineSuite::SetUp() {
  if (!GetParam().unavailable.empty()) GTEST_SKIP() << GetParam().unavailable;
}

void EngineSuite::use(const std::shared_ptr<const Model>& model, EnergyReference reference) {
  potential_ = std::make_unique<Potential>(model, reference);
  engine_ = GetParam().make(*potential_);
  reference_ = make_reference_engine(*potential_);
}

testing::AssertionResult EngineSuite::matches_reference(const Structure& structure) {
  const System atoms = system(structure);
  if (is_reference()) return matches_reference(atoms.cluster.neighborhood());
  return agree(evaluate(engine(), atoms, everything()), evaluate(reference(), atoms, everything()),
               precision());
}

testing::AssertionResult EngineSuite::matches_reference(const Neighborhood& atoms) {
  const Evaluation found = evaluate(engine(), atoms, everything());
  return is_reference() ? matches_textbook(*potential_, atoms, found)
                        : agree(found, evaluate(reference(), atoms, everything()), precision());
}

}  // namespace ani::test
