#pragma once

#include <stdexcept>
#include <string>

namespace ani {

// A failure that the user can mend. The message names the cause and the fix.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The message of the Error that the action throws, or nothing.
template <class Action>
std::string failure_of(const Action& action) {
  try {
    action();
  } catch (const Error& failure) {
    return failure.what();
  }
  return "";
}

}  // namespace ani
