#pragma once

#include <memory>

#include "ani/engine.h"
#include "ani/torch/edge_model.h"

namespace ani {

// An engine with one member. The model's traits are checked, and it is tried on a few atoms, so that a
// fault in it shows before a run. Throws ani::Error.
std::unique_ptr<Engine> make_edge_engine(std::unique_ptr<EdgeModel> model, Precision precision);

}  // namespace ani
