#include "engine/plain_matrix_unit.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace ani::test {
namespace {

using cpu::half_side;
using cpu::square_side;
using Part = std::uint32_t[square_side][half_side];

float from_bits(std::uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

float first(std::uint32_t word) { return from_bits(word << 16); }
float second(std::uint32_t word) { return from_bits(word & 0xffff0000U); }

class PlainMatrixUnit : public cpu::MatrixUnit {
 public:
  void open() const override { fill(0); }
  void close() const override { fill(std::numeric_limits<float>::quiet_NaN()); }

  void add_product(const cpu::SplitSquare& activations, const cpu::SplitSquare& weights) const override {
    add_parts(activations.high, weights.low);
    add_parts(activations.high, weights.high);
    add_parts(activations.low, weights.high);
  }

  void take_sums(cpu::Square& sums) const override {
    sums = sums_;
    fill(0);
  }

 private:
  static void fill(float value) {
    for (auto& row : sums_.rows) std::fill_n(row, square_side, value);
  }

  static void add_parts(const Part& activations, const Part& weights) {
    for (int row = 0; row < square_side; ++row) {
      for (const int half : {0, half_side}) {
        float* sums = sums_.rows[row] + half;
        for (int pair = 0; pair < half_side; ++pair) {
          const std::uint32_t input = activations[row][pair], *weight = weights[half + pair];
          for (int output = 0; output < half_side; ++output)
            sums[output] += first(input) * first(weight[output]) + second(input) * second(weight[output]);
        }
      }
    }
  }

  static thread_local cpu::Square sums_;
};

thread_local cpu::Square PlainMatrixUnit::sums_;

}  // namespace

const cpu::MatrixUnit& plain_matrix_unit() {
  static const PlainMatrixUnit unit;
  return unit;
}

}  // namespace ani::test
