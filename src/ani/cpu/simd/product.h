// Matrix products in register tiles, on chosen rows, depths and columns.
#pragma once

#include <algorithm>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/matrix.h"

namespace ani::cpu::HWY_NAMESPACE {

// A tile's sums, one pack of weights per strip and a broadcast input must all fit the registers.
inline constexpr int tile_strips = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

// output = start + input x weights. `start` may be `output` itself.
template <class Real>
struct Product {
  List<int> rows;
  List<Span> depths;  // which columns of the input are summed over
  List<int> strips;   // which packs of the output's rows are made
  Matrix<Real> input;
  Strips<Real> weights;
  Matrix<Real> start;
  Matrix<Real> output;
};

// `upcoming` is a strip that a later tile will need: it is fetched from memory while this one computes.
template <int Rows, int Width, class Real>
HWY_NOINLINE void multiply_tile(const Product<Real>& product, const int* rows, const int* strips,
                                const Real* upcoming) {
  const Real* inputs[Rows];
  const Real* weights[Width];
  Pack<Real> tile[Rows][Width];
  ANI_UNROLL
  for (int r = 0; r < Rows; ++r) {
    inputs[r] = product.input[rows[r]];
    ANI_UNROLL
    for (int s = 0; s < Width; ++s) tile[r][s] = load(product.start[rows[r]] + strips[s] * lanes<Real>);
  }
  ANI_UNROLL
  for (int s = 0; s < Width; ++s) weights[s] = product.weights[strips[s]];

  for (const Span depth : product.depths) {
    for (std::ptrdiff_t k = depth.begin; k < depth.end; ++k) {
      __builtin_prefetch(upcoming + k * lanes<Real>, 0, 2);
      Pack<Real> weight[Width];
      ANI_UNROLL
      for (int s = 0; s < Width; ++s) weight[s] = load(weights[s] + k * lanes<Real>);
      ANI_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const Pack<Real> input(inputs[r][k]);
        ANI_UNROLL
        for (int s = 0; s < Width; ++s) tile[r][s] += input * weight[s];
      }
    }
  }

  ANI_UNROLL
  for (int r = 0; r < Rows; ++r) {
    Real* output = product.output[rows[r]];
    ANI_UNROLL
    for (int s = 0; s < Width; ++s) store(tile[r][s], output + strips[s] * lanes<Real>);
  }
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

// Even pieces leave no thin last tile: ten strips go as 4, 3, 3.
constexpr int next_piece(int remaining, int largest) {
  if (remaining >= 3 * largest) return largest;
  const int pieces = (remaining + largest - 1) / largest;
  return (remaining + pieces - 1) / pieces;
}

// Calls finish(row, column) on each pack of the output while its tile is still in the first cache.
template <class Real, class Finish>
void multiply(const Product<Real>& product, Finish finish) {
  for (int first_strip = 0, width = 0; first_strip < product.strips.size; first_strip += width) {
    width = next_piece(product.strips.size - first_strip, tile_strips);
    const int* strips = &product.strips[first_strip];
    int upcoming = first_strip + width;
    for (int first_row = 0, height = 0; first_row < product.rows.size; first_row += height) {
      height = next_piece(product.rows.size - first_row, tile_rows);
      const int* rows = &product.rows[first_row];
      const bool fetches = upcoming < std::min(product.strips.size, first_strip + width + tile_strips);
      const Real* ahead = product.weights[fetches ? product.strips[upcoming++] : strips[0]];
      tile_kernel<Real>(height, width)(product, rows, strips, ahead);
      for (int r = 0; r < height; ++r) {
        for (int s = 0; s < width; ++s) finish(rows[r], strips[s] * lanes<Real>);
      }
    }
  }
}

// The same with the weights transposed, from the same copy: output = start + input x weights^T over the
// input's whole width. It is slower than multiply(), but few rows are bound by reading weights.
template <class Real, class Finish>
void multiply_transposed(const Product<Real>& product, Finish finish) {
  for (const int strip : product.strips) {
    const int column = strip * lanes<Real>;
    for (const int row : product.rows) {
      Pack<Real> dots[lanes<Real>]{};
      for (int part = 0; part < product.weights.count; ++part) {
        const Pack<Real> input = load(product.input[row] + part * lanes<Real>);
        const Real* weights = product.weights[part] + column * lanes<Real>;
        ANI_UNROLL
        for (int k = 0; k < lanes<Real>; ++k) dots[k] += input * load(weights + k * lanes<Real>);
      }
      store(load(product.start[row] + column) + sums(dots), product.output[row] + column);
      finish(row, column);
    }
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
