#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>

#include "ani/cuda/cuda_engine.h"
#include "ani/gpu/backend.h"

namespace ani::cuda {

// Throws ani::Error unless the runtime's call succeeded. `action` completes "CUDA failed to".
void check(cudaError_t status, const char* action);

// Makes a GPU the thread's current one while it lives. Then the caller has its own again, or none: going back
// with cudaSetDevice would make every rank open the first GPU.
class OnGpu {
 public:
  explicit OnGpu(int ordinal);
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu();

  cudaError_t status() const { return status_; }

 private:
  void* callers_context_ = nullptr;
  cudaError_t status_;
};

// One GPU's memory and stream: the part of a back end (see gpu/backend.h) that has no kernels.
class Card {
 public:
  // Throws NoUsableGpu unless there is a GPU that can run `any_kernel`.
  Card(const Options& options, const void* any_kernel);

  std::string description() const { return "tuned (CUDA, " + name_ + ")"; }
  int ordinal() const { return ordinal_; }
  void use_stream(void* stream) { stream_ = static_cast<cudaStream_t>(stream); }
  cudaStream_t stream() const { return stream_; }

  void* allocate(gpu::Place place, std::size_t bytes) const;
  void release(gpu::Place place, void* memory) const;

  void upload(void* device, const void* host, std::size_t bytes) const;
  void download(void* host, const void* device, std::size_t bytes) const;
  void zero(void* device, std::size_t bytes) const;
  void wait() const;

 private:
  int ordinal_ = 0;
  std::string name_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace ani::cuda
