#pragma once

#include <sstream>
#include <string>

#include "ani/error.h"

namespace ani::io {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(join(parts...));
}

// Runs the action, and says where any failure in it happened.
template <class Action>
auto within(const std::string& place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail(place, ": ", error.what());
  }
}

}  // namespace ani::io
