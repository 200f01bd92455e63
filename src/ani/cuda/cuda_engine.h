// The CUDA engine. This header needs no CUDA, and a build without CUDA has it too.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ani/engine.h"
#include "ani/error.h"
#include "ani/gpu/memory_limits.h"
#include "ani/potential.h"

namespace ani::cuda {

// The build, the driver or the card rules the GPU out. The message says why, and what would mend it.
struct NoUsableGpu : Error {
  using Error::Error;
};

struct KernelTime {
  std::string name;
  double seconds = 0;
};

struct Options {
  int rank_on_node = 0;
  std::optional<int> ordinal;  // of the GPU; without it, ranks take the visible GPUs in turn
  gpu::MemoryLimits limits;
  int tall_tiles_from = 8192;  // centres; fewer do not fill a GPU with the product's tall tiles
  bool startup_check = true;
  // If set, each kernel's time is added to the entry of its name. That slows small systems.
  std::vector<KernelTime>* kernel_times = nullptr;
};

// The engine takes atoms in host or device memory, and queues its work on their stream, a cudaStream_t.
// Throws NoUsableGpu, or ani::Error for any other failure.
std::unique_ptr<Engine> make_engine(const Potential& potential, Precision precision, const Options& options);

}  // namespace ani::cuda
