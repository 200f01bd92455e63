#pragma once

#include <stdexcept>

namespace ani {

// A failure that the user can mend. The message names the cause and the fix.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ani
