#include "ani/cuda/cuda_engine.h"

namespace ani::cuda {

std::unique_ptr<Engine> make_engine(const Potential&, Precision, const Options&) {
  throw NoUsableGpu(
      "this build has no CUDA engine (for one, put nvcc on PATH and build with ML_ANI_CUDA=ON)");
}

}  // namespace ani::cuda
