// A matrix product on chosen rows, inputs and columns, and the register tile that computes a piece of it.
#pragma once

#include <algorithm>
#include <numeric>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

// A tile's sums, one pack of weights per strip and a broadcast input must all fit the registers. NEON holds
// one pack of inputs per row instead, and a single pack of weights.
inline constexpr bool is_neon = HWY_ARCH_ARM_A64;
inline constexpr int tile_rows = has_32_registers && !is_neon ? 8 : 6;
inline constexpr int tile_strips = is_neon ? 4 : has_32_registers ? 3 : 2;
static_assert(vector_chunks.multiple % tile_rows == 0);

// What is done to the sums on their way from the registers to the output.
enum class Finish {
  nothing,
  celu,
  times_celu_slope  // of the CELU values that the output holds until then
};

// output = finish(start + input x weights). `start` may be `output` itself.
template <class Real>
struct Product {
  List<int> rows;
  List<int> slabs;   // which of the weights' slabs are summed over
  List<int> strips;  // which packs of the output's rows are made
  Matrix<Real> input;
  const Slab<Real>* weights;
  Matrix<const Real> start;
  Matrix<Real> output;
  Finish finish = Finish::nothing;
  double celu_alpha = 0;
};

// sum += input * weight. Written plainly, GCC mixes the unrolled steps of a tile and spills its sums.
template <class Real>
ANI_INLINE void add_product(hn::Vec<Tag<Real>>& sum, const Pack<Real>& input, const Pack<Real>& weight) {
#if (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2) && !HWY_COMPILER_CLANG
  if constexpr (std::is_same_v<Real, float>) {
    asm volatile("vfmadd231ps %2, %1, %0" : "+v"(sum.raw) : "v"(input.raw[0].raw), "v"(weight.raw[0].raw));
  } else {
    asm volatile("vfmadd231pd %2, %1, %0" : "+v"(sum.raw) : "v"(input.raw[0].raw), "v"(weight.raw[0].raw));
  }
#else
  sum = (Pack<Real>(sum) + input * weight).raw[0];
#endif
}

// Stores N packs of sums. place(n) is where the n-th belongs.
template <class Real, int N, class Place>
ANI_INLINE void finish_sums(const Pack<Real, N>& sums, Finish finish, double alpha, Place place) {
  const auto store_all = [&](auto finished) ANI_LAMBDA {
    constexpr int group = N % 4 == 0 ? 4 : N % 3 == 0 ? 3 : std::gcd(N, 2);  // to overlap exponentials
    ANI_UNROLL
    for (int first = 0; first < N; first += group) {
      const auto held = each<Real, group>([&](int n) ANI_LAMBDA { return load(place(first + n)); });
      const Pack<Real, group> values = finished(slice<group>(sums, first), held);
      ANI_UNROLL
      for (int n = 0; n < group; ++n) store(values[n], place(first + n));
    }
  };
  if (finish == Finish::celu) {
    store_all([&](const auto& values, const auto&) ANI_LAMBDA { return celu(values, alpha).value; });
  } else if (finish == Finish::times_celu_slope) {
    store_all([&](const auto& values, const auto& held)
                  ANI_LAMBDA { return values * celu_slope(held, alpha); });
  } else {
    store_all([](const auto& values, const auto&) ANI_LAMBDA { return values; });
  }
}

// How many inputs one turn of a tile's loop takes.
template <class Real>
inline constexpr int tile_turn = std::min(lanes<Real>, 8);

#if HWY_ARCH_ARM_A64

// NEON multiplies by one lane of a vector, so a turn loads each row's inputs at once and broadcasts none.
template <int Rows, int Width, int Lane = 0, class Real>
ANI_INLINE void add_lanes(Pack<Real, Rows * Width>& tile, const Pack<Real, Rows>& inputs,
                          const Real* const* weights) {
  ANI_UNROLL
  for (int s = 0; s < Width; ++s) {
    const auto weight = load(weights[s] + Lane * lanes<Real>).raw[0].raw;
    ANI_UNROLL
    for (int r = 0; r < Rows; ++r) {
      auto& sum = tile.raw[r * Width + s].raw;
      if constexpr (std::is_same_v<Real, float>) {
        asm volatile("fmla %0.4s, %1.4s, %2.s[%3]"
                     : "+w"(sum)
                     : "w"(weight), "w"(inputs.raw[r].raw), "n"(Lane));
      } else {
        asm volatile("fmla %0.2d, %1.2d, %2.d[%3]"
                     : "+w"(sum)
                     : "w"(weight), "w"(inputs.raw[r].raw), "n"(Lane));
      }
    }
  }
  if constexpr (Lane + 1 < lanes<Real>) add_lanes<Rows, Width, Lane + 1>(tile, inputs, weights);
}

#endif

// Adds the products of one turn's inputs, from `first` on.
template <int Rows, int Width, class Real>
ANI_INLINE void add_turn(Pack<Real, Rows * Width>& tile, const Real* const* inputs, std::ptrdiff_t first,
                         const Real* const* weights) {
#if HWY_ARCH_ARM_A64
  add_lanes<Rows, Width>(tile, each<Real, Rows>([&](int r) ANI_LAMBDA { return load(inputs[r] + first); }),
                         weights);
#else
  ANI_UNROLL
  for (int k = 0; k < tile_turn<Real>; ++k) {
    const auto weight =
        each<Real, Width>([&](int s) ANI_LAMBDA { return load(weights[s] + k * lanes<Real>); });
    ANI_UNROLL
    for (int n = 0; n < Rows * Width; ++n)
      add_product(tile.raw[n], Pack<Real>(inputs[n / Width][first + k]), weight[n % Width]);
  }
#endif
}

// What a tile can fetch in a turn at no cost.
template <class Real>
inline constexpr int easy_fetch = std::max(cache_line, tile_turn<Real> * sizeof(Pack<Real>) / 4);

// Weights that a later tile will need, which this one fetches while it computes.
struct Fetch {
  const char* next;
  std::ptrdiff_t bytes_per_turn;
};

// Only an eager tile can fetch more than easy_fetch. Returns where the fetching stopped.
template <int Rows, int Width, bool Eager, class Real>
HWY_NOINLINE const char* multiply_tile(const Product<Real>& product, const int* rows, const int* strips,
                                       Fetch fetch) {
  constexpr int unrolled = tile_turn<Real>;
  const std::ptrdiff_t fetched_bytes = Eager ? fetch.bytes_per_turn : easy_fetch<Real>;
  std::ptrdiff_t columns[Width];
  ANI_UNROLL
  for (int s = 0; s < Width; ++s) columns[s] = strips[s] * lanes<Real>;
  auto tile = each<Real, Rows * Width>(
      [&](int n) ANI_LAMBDA { return load(product.start[rows[n / Width]] + columns[n % Width]); });

  const Real* inputs[Rows];
  ANI_UNROLL
  for (int r = 0; r < Rows; ++r) inputs[r] = product.input[rows[r]];
  for (const int index : product.slabs) {
    const Slab<Real>& slab = product.weights[index];
    const Real* weights[Width];
    ANI_UNROLL
    for (int s = 0; s < Width; ++s) weights[s] = slab[strips[s]];
    std::ptrdiff_t first = slab.inputs.begin;
    do {
      for (std::ptrdiff_t byte = 0; byte < fetched_bytes; byte += cache_line)
        __builtin_prefetch(fetch.next + byte, 0, 2);
      fetch.next += fetch.bytes_per_turn;
      add_turn<Rows, Width>(tile, inputs, first, weights);
      ANI_UNROLL
      for (int s = 0; s < Width; ++s) weights[s] += unrolled * lanes<Real>;
    } while ((first += unrolled) < slab.inputs.end);
  }

  Real* outputs[Rows];
  ANI_UNROLL
  for (int r = 0; r < Rows; ++r) outputs[r] = product.output[rows[r]];
  finish_sums(tile, product.finish, product.celu_alpha,
              [&](int n) ANI_LAMBDA { return outputs[n / Width] + columns[n % Width]; });
  return fetch.next;
}

}  // namespace ani::cpu::HWY_NAMESPACE
