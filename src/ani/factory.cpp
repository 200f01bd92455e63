#include "ani/factory.h"

#include "ani/error.h"
#include "ani/reference/reference_engine.h"

namespace ani {

EngineChoice make_engine(const Potential& potential, const EngineOptions& options) {
  if (options.device == Device::cuda) throw Error("this build has no CUDA engine: use 'device cpu'");
  return {make_reference_engine(potential), ""};
}

}  // namespace ani
