// output = finish(start + input x weights^T), from the same copy of the weights as the forward product.
// Its sums across lanes make it slower than multiply(), but a few rows are bound by reading weights.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/lane_sums.h"
#include "ani/cpu/simd/tile.h"

namespace ani::cpu::HWY_NAMESPACE {

// One pack of outputs, from `column` on, for a few rows.
template <int Rows, class Real>
HWY_NOINLINE void multiply_transposed_tile(const Product<Real>& product, const int* rows,
                                           const Slab<Real>& slab, std::ptrdiff_t column) {
  constexpr int width = std::min(4, lanes<Real>), parts = lanes<Real> / width;
  const Real* inputs[Rows];
  ANI_UNROLL
  for (int r = 0; r < Rows; ++r) inputs[r] = product.input[rows[r]];

  Pack<Real> folded[Rows][parts];
  for (int part = 0; part < parts; ++part) {
    Pack<Real, Rows * width> dots(0);
    const Real* weights = slab[0] + (column - slab.inputs.begin + part * width) * lanes<Real>;
    for (std::ptrdiff_t k = 0; k < slab.strips * lanes<Real>; k += lanes<Real>, weights += slab.stride) {
      ANI_UNROLL
      for (int next = 0; next < width * lanes<Real>; next += cache_line / sizeof(Real))
        __builtin_prefetch(weights + width * lanes<Real> + next);
      const auto input = each<Real, Rows>([&](int r) ANI_LAMBDA { return load(inputs[r] + k); });
      ANI_UNROLL
      for (int n = 0; n < width; ++n) {
        const Pack<Real> weight = load(weights + n * lanes<Real>);
        ANI_UNROLL
        for (int r = 0; r < Rows; ++r) add_product(dots.raw[r * width + n], input[r], weight);
      }
    }
    ANI_UNROLL
    for (int r = 0; r < Rows; ++r) folded[r][part] = fold(slice<width>(dots, r * width));
  }
  const auto sums = each<Real, Rows>([&](int r) ANI_LAMBDA {
    return (load(product.start[rows[r]] + column) + fold(load<parts>(folded[r])));
  });
  finish_sums(sums, product.finish, product.celu_alpha,
              [&](int r) ANI_LAMBDA { return product.output[rows[r]] + column; });
}

template <class Real, int Rows = has_32_registers ? 6 : 3>
ANI_INLINE void multiply_transposed_rows(const Product<Real>& product, List<int> rows, const Slab<Real>& slab,
                                         int column) {
  for (; rows.size >= Rows; rows = {rows.items + Rows, rows.size - Rows})
    multiply_transposed_tile<Rows>(product, rows.items, slab, column);
  if constexpr (Rows > 1) multiply_transposed_rows<Real, Rows - 1>(product, rows, slab, column);
}

// Here the slabs choose the outputs, and the sums run over all of the input.
template <class Real>
HWY_NOINLINE void multiply_transposed(List<Product<Real>> products) {
  for (const Product<Real>& product : products) {
    for (const int index : product.slabs) {
      const Slab<Real>& slab = product.weights[index];
      for (int column = slab.inputs.begin; column < slab.inputs.end; column += lanes<Real>)
        multiply_transposed_rows(product, product.rows, slab, column);
    }
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
