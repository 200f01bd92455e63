// The instructions of the tensor-core kernels, for sm_80 and later. Without nvcc, the emulator supplies them.
//
// A warp holds a matrix in fragments. With g = lane / 4 and t = lane % 4, a lane's registers are
//
//   a (row; k), two halves each:   g; 2t    g + 8; 2t    g; 2t + 8    g + 8; 2t + 8
//   b (k; n), two halves each:     2t; g    2t + 8; g
//   sums (row; n), one float each: g; 2t    g; 2t + 1    g + 8; 2t    g + 8; 2t + 1
//
// where a register's low half is at the k given, and its high half at the next.
#pragma once

#include <cuda_runtime.h>

namespace ani::cuda {

using Halves = unsigned;  // two fp16 numbers

struct FloatPair {
  float low, high;
};

#ifdef __CUDACC__

// Rounds to nearest.
__device__ __forceinline__ Halves to_halves([[maybe_unused]] FloatPair values) {
  Halves halves = 0;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(values.high), "f"(values.low));
#endif
  return halves;
}

__device__ __forceinline__ FloatPair from_halves(Halves halves) {
  FloatPair values;
  asm("{ .reg .f16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }"
      : "=f"(values.low), "=f"(values.high)
      : "r"(halves));
  return values;
}

// sums[16][8] += a[16][16] x b[16][8], truncated. The whole warp must call it.
__device__ __forceinline__ void multiply_add([[maybe_unused]] float (&sums)[4],
                                             [[maybe_unused]] const Halves (&a)[4],
                                             [[maybe_unused]] const Halves (&b)[2]) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

#else

Halves to_halves(FloatPair values);
FloatPair from_halves(Halves halves);
void multiply_add(float (&sums)[4], const Halves (&a)[4], const Halves (&b)[2]);

#endif

}  // namespace ani::cuda
