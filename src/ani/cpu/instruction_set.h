#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ani/engine.h"
#include "ani/potential.h"

namespace ani::cpu {

class Kernels;
class MatrixUnit;

struct InstructionSet {
  std::string name;  // for the log
  std::string key;   // for ML_ANI_SIMD
  bool is_supported = false;
  std::unique_ptr<Kernels> (*make_kernels)(const Potential&, Precision, const MatrixUnit*) = nullptr;
  const MatrixUnit* matrix_unit = nullptr;  // for the networks, in single precision
};

// Those in this build, fastest first. The last runs everywhere.
std::vector<InstructionSet> instruction_sets();

// The one that the environment variable ML_ANI_SIMD names, or else the fastest that this processor has.
InstructionSet chosen_instruction_set();

}  // namespace ani::cpu
