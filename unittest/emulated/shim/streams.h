// The queues behind streams, and their capture into graphs.
#pragma once

#include <functional>

#include "cuda_runtime.h"

namespace emulated {

using Work = std::function<void()>;

// Keeps the error for cudaGetLastError, and returns it.
cudaError_t fail(cudaError_t status);

cudaError_t enqueue(cudaStream_t stream, Work work);
bool is_capturing(cudaStream_t stream);

// For calls that allocate, free or wait. During a capture, they fail and spoil it.
cudaError_t refuse_during_capture();

}  // namespace emulated
