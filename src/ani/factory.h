// Chooses a tuned engine, builds it and checks it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ani/cuda/cuda_engine.h"
#include "ani/engine.h"
#include "ani/potential.h"

namespace ani {

enum class Device { automatic, cpu, cuda };

struct EngineOptions {
  Device device = Device::automatic;
  Precision precision = Precision::float32;
  int threads = 1;
  int rank_on_node = 0;         // ranks take the visible GPUs in turn
  std::optional<int> gpu = {};  // or this one, by CUDA's numbering, if the atoms are on it already
  // Of the CUDA engine in single precision. Without one, it takes the fastest for each size of system.
  std::optional<cuda::Path> path = {};
  cuda::PathLog log = [](const cuda::PathNote&) {};
};

struct EngineChoice {
  std::unique_ptr<Engine> engine;
  std::string note;  // for the log: why Device::automatic chose the CPU, if it did
  bool has_paths = false;
};

// The engine has passed its start-up check. Only the CUDA engine, which Device::cuda insists on, takes
// atoms in device memory. Throws ani::Error.
EngineChoice make_engine(const Potential& potential, const EngineOptions& options);

}  // namespace ani
