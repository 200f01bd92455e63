#include "ani/cuda/cuda_engine.h"

#include "ani/cuda/precisions.h"

namespace ani::cuda {

std::unique_ptr<Engine> make_engine(const Potential& potential, Precision precision, const Options& options) {
  return precision == Precision::float32 ? make_single_engine(potential, options)
                                         : make_double_engine(potential, options);
}

}  // namespace ani::cuda
