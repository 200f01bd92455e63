#pragma once

#include <cstddef>
#include <functional>

#include "cuda_runtime.h"

namespace emulated {

// Calls `thread` for each thread of the grid, one block at a time.
void run_grid(const cudaLaunchConfig_t& launch, const std::function<void()>& thread);

// Notes a product on the tensor core, and returns how many the running warp has had before in its block.
long count_product();

}  // namespace emulated
