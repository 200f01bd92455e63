#pragma once

#include "ani/cuda/paths.h"

namespace ani::cuda {

// Compares a fast path with the plain one, on the card, and throws ani::Error with the reason unless they
// agree and its bits repeat. Returns the largest error, as a share of what is allowed.
double gate(Paths& paths, Path path, const Model& model);

}  // namespace ani::cuda
