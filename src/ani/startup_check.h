#pragma once

#include "ani/engine.h"
#include "ani/potential.h"

namespace ani {

// Compares an engine with the reference engine on a few atoms in host memory, and throws if they differ.
// That guards code built for an instruction set or card that its authors could not run.
void check_against_reference(Engine& engine, const Potential& potential, Precision precision);

}  // namespace ani
