// The tensor core's instructions on known numbers. On a card this checks the fragments that the kernels
// assume, and on the emulator, the emulator.
//
// The layouts are stated as CUTLASS's CuTe states them for SM80_16x8x16, in strides into column-major
// matrices. The kernels and the emulator follow the PTX manual's formulas instead.

#include <gtest/gtest.h>

#include <cmath>

#include "ani/cuda/card.h"
#include "ani/cuda/tensor_core.cuh"

namespace ani::cuda {
namespace {

struct Operands {
  float a[16 * 16];    // [k][row]
  float b[16 * 8];     // [k][n]
  float sums[8 * 16];  // [n][row]
};

struct Layout {
  int lane_strides[2];   // of lane % 4 and lane / 4
  int value_strides[3];  // of each bit of a value's number

  __device__ int operator()(int value) const {
    const int lane = static_cast<int>(threadIdx.x);
    int index = lane % 4 * lane_strides[0] + lane / 4 * lane_strides[1];
    for (int bit = 0; bit < 3; ++bit) index += (value >> bit & 1) * value_strides[bit];
    return index;
  }
};

__global__ void multiply(Operands* operands) {
  const Layout in_a{{32, 1}, {16, 8, 128}}, in_b{{16, 1}, {8, 64, 0}}, in_sums{{32, 1}, {16, 8, 0}};
  Halves a[4], b[2];
  float sums[4];
  for (int i = 0; i < 4; ++i) a[i] = to_halves({operands->a[in_a(2 * i)], operands->a[in_a(2 * i + 1)]});
  for (int i = 0; i < 2; ++i) b[i] = to_halves({operands->b[in_b(2 * i)], operands->b[in_b(2 * i + 1)]});
  for (int i = 0; i < 4; ++i) sums[i] = operands->sums[in_sums(i)];
  multiply_add(sums, a, b);
  for (int i = 0; i < 4; ++i) operands->sums[in_sums(i)] = sums[i];
}

__global__ void round_to_halves(Operands* operands) {
  float* pair = operands->a + 2 * threadIdx.x;
  const FloatPair rounded = from_halves(to_halves({pair[0], pair[1]}));
  pair[0] = rounded.low;
  pair[1] = rounded.high;
}

Operands run(void (*kernel)(Operands*), Operands operands) {
  Card card({}, reinterpret_cast<const void*>(kernel));
  gpu::Buffer<Operands, Card> device(card);
  card.start("test", kernel, {1, 32, 0}, device.upload(&operands, 1));
  card.download(&operands, device.data(), sizeof(operands));
  card.wait();
  return operands;
}

TEST(CudaTensorCore, MultipliesInTheDocumentedLayout) {
  Operands given{};
  for (int i = 0; i < 256; ++i) given.a[i] = static_cast<float>(i * 37 % 257 - 128);
  for (int i = 0; i < 128; ++i) given.b[i] = static_cast<float>(i * 29 % 131 - 65);
  for (int i = 0; i < 128; ++i) given.sums[i] = static_cast<float>(i);
  const Operands found = run(multiply, given);
  for (int i = 0; i < 128; ++i) {
    float expected = given.sums[i];
    for (int k = 0; k < 16; ++k) expected += given.a[16 * k + i % 16] * given.b[8 * k + i / 16];
    EXPECT_EQ(found.sums[i], expected) << "row " << i % 16 << ", column " << i / 16;
  }
}

// Three quarters of the last place would round up.
TEST(CudaTensorCore, TruncatesItsSums) {
  Operands given{};
  given.b[0] = std::ldexp(1.0F, -12);
  given.a[0] = std::ldexp(1.5F, -12);
  given.a[1] = -given.a[0];
  given.sums[0] = 1;
  given.sums[1] = -1;
  const Operands found = run(multiply, given);
  EXPECT_EQ(found.sums[0], 1);
  EXPECT_EQ(found.sums[1], -1);
}

TEST(CudaTensorCore, HalvesRoundToNearestAndKeepSubnormals) {
  const float tiny = std::ldexp(1.0F, -24);
  const Operands found =
      run(round_to_halves, {{2049, 2051, 2049.5F, -65519, 65520, 3 * tiny, 0.4F * tiny}, {}, {}});
  const float expected[] = {2048, 2052, 2050, -65504, HUGE_VALF, 3 * tiny, 0};
  for (int i = 0; i < 7; ++i) EXPECT_EQ(found.a[i], expected[i]) << i;
}

}  // namespace
}  // namespace ani::cuda
