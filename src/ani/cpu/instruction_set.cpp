#include "ani/cpu/instruction_set.h"

#include <cstdlib>

#include "ani/cpu/kernels.h"
#include "ani/error.h"

namespace ani::cpu {

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets;
#ifdef __x86_64__
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  const MatrixUnit* amx = avx512 ? find_amx() : nullptr;
  sets.push_back({"AVX-512", "amx", amx != nullptr, make_avx512_kernels, amx});
  sets.push_back({"AVX-512", "avx512", avx512, make_avx512_kernels});
  sets.push_back({"AVX2", "avx2", avx2, make_avx2_kernels});
#endif
#ifdef __aarch64__
  sets.push_back({"NEON", "baseline", true, make_baseline_kernels});
#else
  sets.push_back({"baseline instructions", "baseline", true, make_baseline_kernels});
#endif
  return sets;
}

InstructionSet chosen_instruction_set() {
  const char* variable = std::getenv("ML_ANI_SIMD");
  const std::string wanted = variable != nullptr ? variable : "";
  std::string choices;
  for (const InstructionSet& set : instruction_sets()) {
    if (!set.is_supported) continue;
    if (wanted.empty() || wanted == set.key) return set;
    choices += " " + set.key;
  }
  throw Error("ML_ANI_SIMD is '" + wanted + "'. Unset it, or choose one that this processor runs:" + choices);
}

}  // namespace ani::cpu
