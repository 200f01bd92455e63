#pragma once

#include <cstddef>
#include <functional>

#include "cuda_runtime.h"

namespace emulated {

inline constexpr std::size_t shared_memory_bytes = 48 << 10;

// Calls `thread` for each thread of the grid, one block at a time.
void run_grid(const cudaLaunchConfig_t& launch, const std::function<void()>& thread);

}  // namespace emulated
