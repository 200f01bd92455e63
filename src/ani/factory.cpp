#include "ani/factory.h"

#include <utility>

#include "ani/cpu/cpu_engine.h"
#include "ani/cuda/cuda_engine.h"
#include "ani/error.h"
#include "ani/startup_check.h"

namespace ani {
namespace {

EngineChoice choose_cpu(const Potential& potential, const EngineOptions& options, std::string note) {
  EngineChoice choice{make_cpu_engine(potential, options.precision, options.threads), std::move(note)};
  check_against_reference(*choice.engine, potential, options.precision);
  return choice;
}

EngineChoice choose_cuda(const Potential& potential, const EngineOptions& options) {
  cuda::Options cuda_options;
  cuda_options.rank_on_node = options.rank_on_node;
  cuda_options.ordinal = options.gpu;
  return {cuda::make_engine(potential, options.precision, cuda_options), ""};
}

}  // namespace

EngineChoice make_engine(const Potential& potential, const EngineOptions& options) {
  if (options.device == Device::cpu) return choose_cpu(potential, options, "");
  try {
    return choose_cuda(potential, options);
  } catch (const cuda::NoUsableGpu& reason) {
    if (options.device == Device::automatic)
      return choose_cpu(potential, options, std::string("on the CPU, because ") + reason.what());
    throw Error(std::string("'device cuda' needs a GPU, but ") + reason.what() + ". Or use 'device cpu'");
  }
}

}  // namespace ani
