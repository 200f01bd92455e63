#include "ani/factory.h"

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "ani/cpu/cpu_engine.h"
#include "ani/error.h"
#include "ani/startup_check.h"

namespace ani {
namespace {

EngineChoice choose_cpu(const Potential& potential, const EngineOptions& options, std::string note) {
  EngineChoice choice{make_cpu_engine(potential, options.precision, options.threads), std::move(note)};
  check_against_reference(*choice.engine, potential, options.precision);
  return choice;
}

std::filesystem::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"ML_ANI_CACHE", ""}, {"XDG_CACHE_HOME", "ml-ani"}, {"HOME", ".cache/ml-ani"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below / "paths";
  }
  return {};
}

EngineChoice choose_cuda(const Potential& potential, const EngineOptions& options) {
  cuda::Options cuda_options;
  cuda_options.rank_on_node = options.rank_on_node;
  cuda_options.ordinal = options.gpu;
  cuda_options.path = options.path;
  cuda_options.cache = cache_folder();
  cuda_options.log = options.log;
  return {cuda::make_engine(potential, options.precision, cuda_options), "",
          options.precision == Precision::float32};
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
