// The tensor core's instructions, from the PTX manual's "Matrix Fragments for mma.m16n8k16".

#include "ani/cuda/tensor_core.cuh"

#include <immintrin.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "emulator.h"
#include "grid.h"

// The processor's own conversions round as a card's do, and its vectors keep the tests quick.
#define EMULATED_WITH_AVX2 __attribute__((target("avx2,fma,f16c")))

namespace ani::cuda {
namespace {

using emulated::Defect;
using emulated::machine;

constexpr int warp_size = 32, rows = 16, depth = 16, columns = 8;

struct Lane {
  Halves a[4], b[2];
  float sums[4];
};

Lane lanes[warp_size];
int arrived = 0;

// Toward zero.
float truncated(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  bits &= ~std::uint64_t{0} << (52 - 23);
  std::memcpy(&value, &bits, sizeof(bits));
  return static_cast<float>(value);
}

EMULATED_WITH_AVX2 void multiply_lanes() {
  double a[rows][depth], b[depth][columns], sums[rows][columns];
  for (int lane = 0; lane < warp_size; ++lane) {
    const int group = lane >> 2, pair = lane % 4 * 2;
    float from_a[8], from_b[4];
    _mm256_storeu_ps(from_a, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<__m128i*>(lanes[lane].a))));
    _mm_storeu_ps(from_b, _mm_cvtph_ps(_mm_loadl_epi64(reinterpret_cast<__m128i*>(lanes[lane].b))));
    for (int i = 0; i < 8; ++i) a[group + (i % 4 < 2 ? 0 : 8)][pair + (i & 1) + (i < 4 ? 0 : 8)] = from_a[i];
    for (int i = 0; i < 4; ++i) b[pair + (i & 1) + (i < 2 ? 0 : 8)][group] = from_b[i];
    for (int i = 0; i < 4; ++i) sums[group + (i < 2 ? 0 : 8)][pair + (i & 1)] = lanes[lane].sums[i];
  }
  for (int k = 0; k < depth; ++k) {
    const __m256d left = _mm256_loadu_pd(b[k]), right = _mm256_loadu_pd(b[k] + 4);
    for (int row = 0; row < rows; ++row) {
      const __m256d factor = _mm256_set1_pd(a[row][k]);
      _mm256_storeu_pd(sums[row], _mm256_fmadd_pd(factor, left, _mm256_loadu_pd(sums[row])));
      _mm256_storeu_pd(sums[row] + 4, _mm256_fmadd_pd(factor, right, _mm256_loadu_pd(sums[row] + 4)));
    }
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    const int group = lane >> 2, pair = lane % 4 * 2;
    for (int i = 0; i < 4; ++i)
      lanes[lane].sums[i] = truncated(sums[group + (i < 2 ? 0 : 8)][pair + (i & 1)]);
  }
}

// A slice takes six products, of which the first and fourth have the left operand's low part.
void run_warps_product() {
  const long earlier = emulated::count_product();
  const Defect defect = machine().defect;
  if (defect == Defect::illegal_address) machine().is_ruined = true;
  if (defect == Defect::dropped_low_product && earlier % 3 == 0) return;
  if (defect == Defect::skipped_slice && earlier < 6) return;
  if (defect == Defect::swapped_registers) {
    for (Lane& lane : lanes) std::swap(lane.a[1], lane.a[2]);
  }
  multiply_lanes();
}

}  // namespace

// As far off as lg2.approx may be, in either direction.
float quick_log2(float x) {
  return static_cast<float>(std::nearbyint(std::log2(double{x}) * 0x1p21) * 0x1p-21);
}

EMULATED_WITH_AVX2 Halves to_halves(FloatPair values) {
  return _mm_cvtsi128_si32(
      _mm_cvtps_ph(_mm_setr_ps(values.low, values.high, 0, 0), _MM_FROUND_TO_NEAREST_INT));
}

EMULATED_WITH_AVX2 FloatPair from_halves(Halves halves) {
  const __m128 values = _mm_cvtph_ps(_mm_cvtsi32_si128(static_cast<int>(halves)));
  return {values[0], values[1]};
}

void multiply_add(float (&sums)[4], const Halves (&a)[4], const Halves (&b)[2]) {
  Lane& lane = lanes[threadIdx.x % warp_size];
  std::memcpy(lane.a, a, sizeof(a));
  std::memcpy(lane.b, b, sizeof(b));
  std::memcpy(lane.sums, sums, sizeof(sums));
  if (++arrived == warp_size) {
    arrived = 0;
    run_warps_product();
  }
  const int before = arrived;
  __syncwarp();
  // The first lane to arrive is the first to go on.
  if (before == 1 && arrived != 0) emulated::fault("some lanes of a warp miss an mma");
  std::memcpy(sums, lane.sums, sizeof(sums));
}

}  // namespace ani::cuda
