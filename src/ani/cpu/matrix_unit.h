// A unit that multiplies bf16 matrices and sums in fp32, such as Intel's AMX.
#pragma once

#include <cstdint>

#include "ani/cpu/aligned_array.h"

namespace ani::cpu {

inline constexpr int square_side = 32;
inline constexpr int half_side = square_side / 2;

// 32 x 32 numbers, each the sum of a high and a low bf16 part, which together hold 17 bits.
// A word holds one part of two numbers, whose inputs are `half_side` apart; the first is in its lower half.
// Activations are [row][input]. Weights are [half of the outputs][input][output within that half].
struct alignas(cache_line) SplitSquare {
  std::uint32_t high[square_side][half_side];
  std::uint32_t low[square_side][half_side];
};

struct alignas(cache_line) Square {
  float rows[square_side][square_side];
};

// It keeps one Square of sums for each thread.
class MatrixUnit {
 public:
  virtual ~MatrixUnit() = default;

  // Between these two the calling thread may use the unit. The sums start at zero.
  virtual void open() const = 0;
  virtual void close() const = 0;

  // sums += activations x weights, but for the product of the two low parts.
  virtual void add_product(const SplitSquare& activations, const SplitSquare& weights) const = 0;
  // Leaves the sums zero.
  virtual void take_sums(Square& sums) const = 0;
};

// Null unless the processor has AMX and the kernel lets this process use it.
const MatrixUnit* find_amx();

}  // namespace ani::cpu
