#pragma once

#include <string>

namespace ani {

// Turns libtorch's reason for not loading a file into one that names the cause and the fix.
std::string explain_load_failure(const std::string& reason);

}  // namespace ani
