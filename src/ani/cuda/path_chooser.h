#pragma once

#include <memory>

#include "ani/cuda/paths.h"

namespace ani::cuda {

// An engine that runs the path that the options name, or else the fastest for each size of system. No fast
// path runs before it has passed the gate, and the plain one redoes any step that a fast one cannot finish.
std::unique_ptr<Engine> choose_among(std::unique_ptr<Paths> paths, const Potential& potential,
                                     const Options& options);

}  // namespace ani::cuda
