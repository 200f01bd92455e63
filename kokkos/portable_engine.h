// The engine that needs only Kokkos: the GPU stages on Kokkos teams.
#pragma once

#include <memory>
#include <optional>

#include "ani/engine.h"
#include "ani/potential.h"

namespace ani {

// Runs on Kokkos's default execution space, or with Memory::host on its default host space. Either way,
// it reads a neighborhood in place if that is marked Memory::device, and copies one that is not.
std::unique_ptr<Engine> make_portable_engine(const Potential& potential, Precision precision, Memory space,
                                             std::optional<int> team_size = {});

}  // namespace ani
