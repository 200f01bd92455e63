#include "ani/cuda/backend.cuh"
#include "ani/cuda/precisions.h"

namespace ani::cuda {

std::unique_ptr<Engine> make_double_engine(const Potential& potential, const Options& options) {
  return make_checked_engine<double>(potential, Precision::float64, options);
}

}  // namespace ani::cuda
