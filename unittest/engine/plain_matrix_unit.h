// A stand-in for AMX, from its definition: each row of sums gains the dot products of pairs of bf16 numbers.
#pragma once

#include "ani/cpu/matrix_unit.h"

namespace ani::test {

const cpu::MatrixUnit& plain_matrix_unit();

}  // namespace ani::test
