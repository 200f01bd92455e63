#include "ani/cuda/cuda_engine.h"

#include "ani/cuda/path_chooser.h"
#include "ani/cuda/precisions.h"

namespace ani::cuda {

std::unique_ptr<Engine> make_engine(const Potential& potential, Precision precision, const Options& options) {
  if (precision == Precision::float64) return make_double_engine(potential, options);
  return choose_among(make_single_engine(potential, options), potential, options);
}

}  // namespace ani::cuda
