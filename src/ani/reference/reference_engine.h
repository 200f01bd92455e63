#pragma once

#include <memory>

#include "ani/engine.h"
#include "ani/potential.h"

namespace ani {

// Plain loops that read like the equations, always in double. Every other engine is checked against it.
std::unique_ptr<Engine> make_reference_engine(const Potential& potential);

}  // namespace ani
