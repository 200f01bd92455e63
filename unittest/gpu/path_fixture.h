// What the tests of the fast paths start from.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ani/cuda/cuda_engine.h"
#include "ani/reference/reference_engine.h"
#include "support/compare.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {

using cuda::Path;

class PathFixture : public testing::Test {
 protected:
  PathFixture() {
    options_.log = [this](const cuda::PathNote& note) { notes_.push_back(note.text); };
  }

  std::unique_ptr<Engine> make(std::optional<Path> path) {
    options_.path = path;
    return cuda::make_engine(potential_, Precision::float32, options_);
  }

  Request everything() const { return request_everything(0, potential_.model().member_count()); }
  Evaluation run(Engine& engine) const { return evaluate(engine, system_, everything()); }
  Evaluation run(std::optional<Path> path) { return run(*make(path)); }

  testing::AssertionResult is_right(const Evaluation& found) const {
    return agree(found, run(*make_reference_engine(potential_)), Precision::float32);
  }

  Potential potential_{random_model(ModelShape{})};
  System system_ = make_system(random_molecule(30, 3, 1), 4.5);
  cuda::Options options_;
  std::vector<std::string> notes_;
};

class EachFastPath : public PathFixture, public testing::WithParamInterface<Path> {};

inline std::string path_name(const testing::TestParamInfo<Path>& info) { return name_of(info.param); }

}  // namespace ani::test
