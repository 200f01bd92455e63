#pragma once

#include <string>

namespace ani {

// The folder of the models that came with this build. It need not exist.
std::string installed_potentials();

}  // namespace ani
