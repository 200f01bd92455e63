#include "ani/cuda/backend.cuh"
#include "ani/cuda/precisions.h"

namespace ani::cuda {

std::unique_ptr<Engine> make_double_engine(const Potential& potential, const Options& options) {
  auto engine =
      std::make_unique<gpu::StagedEngine<double, Backend<double>>>(potential, options.limits, options);
  check_plain_path(*engine, potential, options);
  return engine;
}

}  // namespace ani::cuda
