#pragma once

#include <gmock/gmock.h>

#include <string>

#include "ani/error.h"
#include "ani/io/model_file.h"

namespace ani::test {

using testing::HasSubstr;

// The message of the ani::Error that the action throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(accepted)";
}

inline std::string refusal_of_file(const std::string& path) {
  return refusal([&] { read_model(path); });
}

}  // namespace ani::test
