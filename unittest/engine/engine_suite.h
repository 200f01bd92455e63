// The suite that every engine runs. Link ani_engine_suite, and list the engines:
//
//   INSTANTIATE_TEST_SUITE_P(Cpu, EngineSuite, testing::Values(EngineUnderTest{...}), engine_name);
//
// Tests pass host memory. To test device memory, wrap the engine in one that copies there and back.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <ostream>
#include <string>

#include "ani/potential.h"
#include "support/compare.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {

struct EngineUnderTest {
  std::string name;
  Precision precision;
  std::function<std::unique_ptr<Engine>(const Potential&)> make;
  std::string unavailable = {};  // if not empty, why its tests are skipped
};

inline std::ostream& operator<<(std::ostream& stream, const EngineUnderTest& engine) {
  return stream << engine.name;
}
inline std::string engine_name(const testing::TestParamInfo<EngineUnderTest>& info) {
  return info.param.name;
}

class EngineSuite : public testing::TestWithParam<EngineUnderTest> {
 protected:
  void SetUp() override;

  void use(const std::shared_ptr<const Model>& model, EnergyReference reference = EnergyReference::total);
  void use(const ModelShape& shape) { use(random_model(shape)); }

  static Precision precision() { return GetParam().precision; }
  const Model& model() const { return potential_->model(); }
  Engine& engine() { return *engine_; }
  Engine& reference() { return *reference_; }
  Request everything() const { return request_everything(0, model().member_count()); }
  System system(const Structure& structure, double skin = 0.5) const {
    return make_system(structure, model().cutoff() + skin);
  }

  Evaluation run(const Structure& structure) { return evaluate(engine(), system(structure), everything()); }

  // The reference engine would agree with itself, so it is compared with the textbook's formulas.
  bool is_reference() const { return engine_->description() == reference_->description(); }
  testing::AssertionResult matches_reference(const Structure& structure);
  testing::AssertionResult matches_reference(const Neighborhood& atoms);

 private:
  std::unique_ptr<Potential> potential_;
  std::unique_ptr<Engine> engine_, reference_;
};

}  // namespace ani::test
