// The CUDA engine. This header needs no CUDA, and a build without CUDA has it too.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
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

// A set of kernels for a whole step. Paths differ in speed and in their results' last bits. The fast ones are
// for single precision, and must match the plain one on the card before they are used.
enum class Path {
  plain,
  tensor,  // for large systems: the networks in one kernel, on tensor cores
  graph    // for small ones: the same arithmetic, in four kernels that are replayed as one graph
};

inline constexpr std::array paths{Path::plain, Path::tensor, Path::graph};

inline std::string name_of(Path path) {
  return std::array{"plain", "tensor", "graph"}[static_cast<int>(path)];
}

inline std::optional<Path> path_named(const std::string& name) {
  for (const Path path : paths) {
    if (name == name_of(path)) return path;
  }
  return {};
}

// A path is not meant for this card or model. That is no fault.
struct PathUnsuited : Error {
  using Error::Error;
};

// For the log: a choice of path, or a return to the plain one.
struct PathNote {
  std::string text;
  bool is_repeat = false;  // of a choice that an earlier run or another rank made
};
using PathLog = std::function<void(const PathNote&)>;

struct KernelTime {
  std::string name;
  double seconds = 0;
};

struct Options {
  int rank_on_node = 0;
  std::optional<int> ordinal;  // of the GPU; without it, ranks take the visible GPUs in turn
  gpu::MemoryLimits limits;
  int tall_tiles_from = 8192;              // centres; fewer do not fill a GPU with the product's tall tiles
  bool startup_check = true;               // and the fast paths' gate
  std::optional<Path> path = Path::plain;  // without one, the fastest for each size of system
  std::filesystem::path cache;             // the folder that remembers those choices, if any
  PathLog log = [](const PathNote&) {};
  // If set, each kernel's time is added to the entry of its name. That slows small systems.
  std::vector<KernelTime>* kernel_times = nullptr;
};

// The engine takes atoms in host or device memory, and queues its work on their stream, a cudaStream_t.
// Throws NoUsableGpu, PathUnsuited for the path that was named, or ani::Error for any other failure.
std::unique_ptr<Engine> make_engine(const Potential& potential, Precision precision, const Options& options);

}  // namespace ani::cuda
