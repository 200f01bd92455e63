// Each precision's kernels are compiled apart, side by side.
#pragma once

#include "ani/cuda/paths.h"

namespace ani::cuda {

std::unique_ptr<Paths> make_single_engine(const Potential& potential, const Options& options);
std::unique_ptr<Engine> make_double_engine(const Potential& potential, const Options& options);

}  // namespace ani::cuda
