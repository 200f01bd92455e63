#pragma once

#include <memory>

#include "ani/cpu/instruction_set.h"
#include "ani/engine.h"
#include "ani/potential.h"

namespace ani {

// The tuned engine for CPUs: SIMD kernels on chunks of same-element centres, shared among OpenMP threads.
// The same input, list and number of threads give the same bits.
std::unique_ptr<Engine> make_cpu_engine(const Potential& potential, Precision precision, int threads,
                                        const cpu::InstructionSet& set = cpu::chosen_instruction_set());

}  // namespace ani
