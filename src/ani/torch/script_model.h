// A TorchScript module as an edge model. Only script_model.cpp sees libtorch.
#pragma once

#include <memory>
#include <string>

#include "ani/factory.h"
#include "ani/torch/edge_model.h"

namespace ani {

// Opens a shared library that registers custom operators. It stays open. Throws ani::Error.
void load_operators(const std::string& library);

// `archive` holds the bytes of a file that torch.jit.save wrote. Throws ani::Error.
std::unique_ptr<EdgeModel> load_script_model(const std::string& archive, const EngineOptions& options);

}  // namespace ani
