// Matrix products in register tiles, on chosen rows, depths and columns.
#pragma once

#include <algorithm>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

// A tile's sums, one pack of weights per strip and a broadcast input must all fit the registers.
inline constexpr int tile_rows = has_32_registers ? 8 : 6;
inline constexpr int tile_strips = has_32_registers ? 3 : 2;
static_assert(chunk_multiple % tile_rows == 0);

template <class Real>
inline constexpr int tile_unrolling = std::min<int>(lanes<Real>, 2 * cache_line / sizeof(Pack<Real>));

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
  List<Span> depths;  // which columns of the input are summed over, in whole packs
  List<int> strips;   // which packs of the output's rows are made
  Matrix<Real> input;
  Strips<Real> weights;
  Matrix<Real> start;
  Matrix<Real> output;
  Finish finish = Finish::nothing;
  double celu_alpha = 0;
};

// sum += input * weight. Written plainly, GCC mixes the unrolled steps of a tile and spills its sums.
template <class Real, int N>
ANI_INLINE void add_product(Pack<Real, N>& sum, const Pack<Real>& input, const Pack<Real, N>& weight) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  ANI_UNROLL
  for (int n = 0; n < N; ++n) {
    if constexpr (std::is_same_v<Real, float>) {
      asm volatile("vfmadd231ps %2, %1, %0"
                   : "+v"(sum.raw[n].raw)
                   : "v"(input.raw[0].raw), "v"(weight.raw[n].raw));
    } else {
      asm volatile("vfmadd231pd %2, %1, %0"
                   : "+v"(sum.raw[n].raw)
                   : "v"(input.raw[0].raw), "v"(weight.raw[n].raw));
    }
  }
#else
  sum += repeat<N>(input) * weight;
#endif
}

template <int Width, class Real>
ANI_INLINE Pack<Real, Width> load_columns(const Real* row, const std::ptrdiff_t (&columns)[Width]) {
  return each<Real, Width>([&](int s) ANI_LAMBDA { return load(row + columns[s]).raw[0]; });
}

template <int Rows, int Width, class Real>
ANI_INLINE void finish_tile(const Product<Real>& product, const int* rows, const int* strips,
                            const Pack<Real, Width> (&tile)[Rows]) {
  const Matrix<Real> output = product.output;
  const double alpha = product.celu_alpha;
  std::ptrdiff_t columns[Width];
  ANI_UNROLL
  for (int s = 0; s < Width; ++s) columns[s] = strips[s] * lanes<Real>;
  const auto store_rows = [&](auto finish) ANI_LAMBDA {
    ANI_UNROLL
    for (int r = 0; r < Rows; ++r) {
      Real* row = output[rows[r]];
      const Pack<Real, Width> finished = finish(tile[r], row);
      ANI_UNROLL
      for (int s = 0; s < Width; ++s) store(finished[s], row + columns[s]);
    }
  };
  if (product.finish == Finish::celu) {
    store_rows([&](const auto& sums, const Real*) ANI_LAMBDA { return celu(sums, alpha).value; });
  } else if (product.finish == Finish::times_celu_slope) {
    store_rows([&](const auto& sums, const Real* row)
                   ANI_LAMBDA { return sums * celu_slope(load_columns(row, columns), alpha); });
  } else {
    store_rows([](const auto& sums, const Real*) ANI_LAMBDA { return sums; });
  }
}

// `upcoming` is a strip that a later tile will need: it is fetched from memory while this one computes.
template <int Rows, int Width, class Real>
HWY_NOINLINE void multiply_tile(const Product<Real>& product, const int* rows, const int* strips,
                                const Real* upcoming) {
  constexpr int unrolled = tile_unrolling<Real>;
  Pack<Real, Width> tile[Rows];
  ANI_UNROLL
  for (int r = 0; r < Rows; ++r) {
    const Real* start = product.start[rows[r]];
    tile[r] =
        each<Real, Width>([&](int s) ANI_LAMBDA { return load(start + strips[s] * lanes<Real>).raw[0]; });
  }

  for (const Span depth : product.depths) {
    const Real* inputs[Rows];
    const Real* weights[Width];
    ANI_UNROLL
    for (int r = 0; r < Rows; ++r) inputs[r] = product.input[rows[r]];
    ANI_UNROLL
    for (int s = 0; s < Width; ++s) weights[s] = product.weights[strips[s]];
    for (std::ptrdiff_t first = depth.begin; first < depth.end; first += unrolled) {
      __builtin_prefetch(upcoming + first * lanes<Real>, 0, 2);
      ANI_UNROLL
      for (int step = 0; step < unrolled; ++step) {
        const std::ptrdiff_t k = first + step;

        const auto weight =
            each<Real, Width>([&](int s) ANI_LAMBDA { return load(weights[s] + k * lanes<Real>).raw[0]; });
        ANI_UNROLL
        for (int r = 0; r < Rows; ++r) add_product(tile[r], Pack<Real>(inputs[r][k]), weight);
      }
    }
  }
  finish_tile(product, rows, strips, tile);
}

template <class Real>
using TileKernel = void (*)(const Product<Real>&, const int*, const int*, const Real*);

template <class Real, int Rows = tile_rows, int Width = tile_strips>
ANI_INLINE TileKernel<Real> tile_kernel(int rows, int width) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return tile_kernel<Real, Rows - 1, Width>(rows, width);
  }
  if constexpr (Width > 1) {
    if (width < Width) return tile_kernel<Real, Rows, Width - 1>(rows, width);
  }
  return multiply_tile<Rows, Width, Real>;
}

// Even pieces leave no thin last tile: seven strips go as 3, 2, 2.
constexpr int next_piece(int remaining, int largest) {
  if (remaining <= largest) return remaining;
  return remaining <= 2 * largest ? (remaining + 1) / 2 : largest;
}

// The strips that go through the tiles together, from `first` on. Empty past the end.
ANI_INLINE List<int> panel(List<int> strips, int first) {
  return {strips.items + first, first < strips.size ? next_piece(strips.size - first, tile_strips) : 0};
}

// All rows of one panel. Its first tiles fetch the `upcoming` one, a cache line at each turn of their loop.
template <class Real>
void multiply_panel(const Product<Real>& product, List<int> strips, List<int> upcoming) {
  constexpr int line = cache_line / sizeof(Real);
  constexpr int lines_per_turn = std::max(1, tile_unrolling<Real> * lanes<Real> / line);
  int fetched = 0, phase = upcoming.size > 0 ? 0 : lines_per_turn;
  for (int first = 0, height = 0; first < product.rows.size; first += height) {
    const Real* ahead = product.weights[strips[0]];
    if (phase < lines_per_turn) {
      ahead = product.weights[upcoming[fetched]] + phase * line;
      if (++fetched == upcoming.size) fetched = 0, ++phase;
    }
    height = next_piece(product.rows.size - first, tile_rows);
    tile_kernel<Real>(height, strips.size)(product, &product.rows[first], strips.items, ahead);
  }
}

// `following` are the strips of the same weights that the next product will take, if any.
template <class Real>
void multiply(const Product<Real>& product, List<int> following = {nullptr, 0}) {
  for (int first = 0; first < product.strips.size;) {
    const List<int> strips = panel(product.strips, first);
    first += strips.size;
    multiply_panel(product, strips,
                   first < product.strips.size ? panel(product.strips, first) : panel(following, 0));
  }
}

// The same with the weights transposed, from the same copy: output = start + input x weights^T over the
// input's whole width. It is slower than multiply(), but few rows are bound by reading weights.
template <class Real>
HWY_NOINLINE void multiply_transposed(const Product<Real>& product) {
  for (const int strip : product.strips) {
    const std::ptrdiff_t column = strip * lanes<Real>;
    for (const int row : product.rows) {
      Pack<Real, lanes<Real>> dots(0);
      const Real* input = product.input[row];
      const Real* weights = product.weights[0] + column * lanes<Real>;
      for (int part = 0; part < product.weights.count;
           ++part, input += lanes<Real>, weights += product.weights.stride) {
        dots += repeat<lanes<Real>>(load(input)) * load<lanes<Real>>(weights);
      }
      finish_tile<1, 1>(product, &row, &strip, {load(product.start[row] + column) + sums(dots)});
    }
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
