#pragma once

#include <memory>

#include "ani/engine.h"

namespace ani {

// The same one-member host engine, less the energy that it gives each atom alone in vacuum.
std::unique_ptr<Engine> less_isolated_atoms(std::unique_ptr<Engine> engine, int element_count);

}  // namespace ani
