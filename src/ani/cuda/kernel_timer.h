#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>
#include <vector>

#include "ani/cuda/cuda_engine.h"

namespace ani::cuda {

// Times kernels between events on their stream.
class KernelTimer {
 public:
  explicit KernelTimer(std::vector<KernelTime>& totals) : totals_(totals) {}
  KernelTimer(const KernelTimer&) = delete;
  KernelTimer& operator=(const KernelTimer&) = delete;
  ~KernelTimer();

  void start(std::string name, cudaStream_t stream);
  void stop(cudaStream_t stream);
  // Once the stream has finished.
  void add_to_totals();

 private:
  void record(std::size_t event, cudaStream_t stream);

  std::vector<KernelTime>& totals_;
  std::vector<std::string> names_;   // [kernel]
  std::vector<cudaEvent_t> events_;  // [kernel][start, stop], kept for the next evaluation
};

}  // namespace ani::cuda
