#include "ani/factory.h"

#include "ani/cpu/cpu_engine.h"
#include "ani/error.h"
#include "ani/reference/reference_engine.h"
#include "ani/startup_check.h"

namespace ani {

EngineChoice make_engine(const Potential& potential, const EngineOptions& options) {
  if (options.device == Device::cuda) throw Error("this build has no CUDA engine: use 'device cpu'");
  if (options.kind == EngineKind::reference) return {make_reference_engine(potential), ""};
  EngineChoice choice{make_cpu_engine(potential, options.precision, options.threads), ""};
  check_against_reference(*choice.engine, potential, options.precision);
  return choice;
}

}  // namespace ani
