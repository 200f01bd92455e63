#pragma once

#include "ani/torch/edge_model.h"

namespace ani {

// Runs a model on lone atoms and on a short chain of the elements with these atomic numbers. Throws
// ani::Error if it fails, gives no forces, or reaches further than its `hops`, which on several ranks would
// be silently wrong.
void try_out(EdgeModel& model, const std::vector<int>& numbers);

}  // namespace ani
