#include "ani/cuda/backend.cuh"
#include "ani/cuda/precisions.h"

namespace ani::cuda {

std::unique_ptr<Engine> make_single_engine(const Potential& potential, const Options& options) {
  return make_checked_engine<float>(potential, Precision::float32, options);
}

}  // namespace ani::cuda
