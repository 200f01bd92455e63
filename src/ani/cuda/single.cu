#include "ani/cuda/precisions.h"
#include "ani/cuda/single_paths.cuh"

namespace ani::cuda {

std::unique_ptr<Paths> make_single_engine(const Potential& potential, const Options& options) {
  auto paths = std::make_unique<SinglePaths>(potential, options);
  check_plain_path(*paths, potential, options);
  return paths;
}

}  // namespace ani::cuda
