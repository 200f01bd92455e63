#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ani/cuda/cuda_engine.h"
#include "ani/cuda/kernel_timer.h"
#include "ani/cuda/replayer.h"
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

struct Grid {
  int blocks, threads, shared_bytes;
};

// One GPU's memory and stream: the part of a back end (see gpu/backend.h) that has no kernels.
class Card {
 public:
  // Throws NoUsableGpu unless there is a GPU that can run `any_kernel`.
  Card(const Options& options, const void* any_kernel);

  std::string description() const { return "tuned (CUDA, " + name() + ")"; }
  std::string kind() const;  // the same for cards that run alike
  int ordinal() const { return ordinal_; }
  int multiprocessors() const { return properties_.multiProcessorCount; }
  int most_shared_bytes() const { return static_cast<int>(properties_.sharedMemPerBlockOptin); }
  int architecture(const void* kernel) const;  // for which it was compiled, such as 90
  void allow_all_shared_memory(const void* kernel) const;

  void use_stream(void* stream) { stream_ = static_cast<cudaStream_t>(stream); }

  void* allocate(gpu::Place place, std::size_t bytes) const;
  void release(gpu::Place place, void* memory);

  void upload(void* device, const void* host, std::size_t bytes);
  void download(void* host, const void* device, std::size_t bytes);
  void zero(void* device, std::size_t bytes);
  void wait();

  template <class... Parameters, class... Arguments>
  void start(const std::string& name, void (*kernel)(Parameters...), const Grid& grid,
             const Arguments&... arguments) {
    const OnGpu here(ordinal_);
    if (timer_) timer_->start(name, stream_);
    queue(&launch<Parameters...>, kernel, grid, arguments...);
    if (timer_) timer_->stop(stream_);
  }

  double seconds_for(void* stream, const std::function<void()>& work) const;
  bool is_alive() const;  // after an illegal address, it is not

  // While one lives, work is held back until wait(), which replays it as a graph if it has been done before.
  class Recording {
   public:
    Recording(Card& card, bool wanted) : card_(card) { card.is_recording_ = wanted && !card.timer_; }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

   private:
    Card& card_;
  };

 private:
  std::string name() const { return "GPU " + std::to_string(ordinal_) + ": " + properties_.name; }

  template <class... Parameters>
  static void launch(cudaStream_t stream, void (*kernel)(Parameters...), Grid grid, Parameters... arguments) {
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(grid.blocks);
    config.blockDim = dim3(grid.threads);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
  }

  template <class Operation, class... Arguments>
  void queue(Operation operation, const Arguments&... arguments) {
    is_recording_ ? replayer_.record(operation, arguments...) : operation(stream_, arguments...);
  }

  int ordinal_ = 0;
  cudaDeviceProp properties_{};
  cudaStream_t stream_ = nullptr;
  std::optional<KernelTimer> timer_;
  Replayer replayer_;
  bool is_recording_ = false;
  std::vector<std::pair<gpu::Place, void*>> released_;  // while recorded work may still need it
};

}  // namespace ani::cuda
