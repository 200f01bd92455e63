// Matrix products, cut into panels of a few strips and those into tiles of a few rows.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/tile.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
using TileKernel = const char* (*)(const Product<Real>&, const int*, const int*, Fetch);

// Only full tiles are ever so many that they need not be eager.
template <class Real, int Rows = tile_rows, int Width = tile_strips>
ANI_INLINE TileKernel<Real> tile_kernel(int rows, int width, bool eager) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return tile_kernel<Real, Rows - 1, Width>(rows, width, eager);
  }
  if constexpr (Width > 1) {
    if (width < Width) return tile_kernel<Real, Rows, Width - 1>(rows, width, eager);
  }
  constexpr bool is_full = Rows == tile_rows;
  return eager ? multiply_tile<Rows, Width, true, Real> : multiply_tile<Rows, Width, !is_full, Real>;
}

// Even pieces leave no thin last tile: seven strips go as 3, 2, 2.
constexpr int next_piece(int remaining, int largest) {
  if (remaining <= largest) return remaining;
  return remaining <= 2 * largest ? (remaining + 1) / 2 : largest;
}

template <class Real>
struct Panel {
  const Product<Real>* product;
  int first;  // in the product's list of strips

  ANI_INLINE List<int> strips() const {
    return {product->strips.items + first, next_piece(product->strips.size - first, tile_strips)};
  }
  ANI_INLINE Panel next() const {
    const int end = first + strips().size;
    return end < product->strips.size ? Panel{product, end} : Panel{product + 1, 0};
  }
};

// The tiles of one panel share the fetching of the next: a few tiles to each of its slabs.
template <class Real>
ANI_INLINE void multiply_panel(const Panel<Real>& panel, const Panel<Real>& next) {
  const Product<Real>& product = *panel.product;
  const List<int> rows = product.rows, strips = panel.strips(), next_slabs = next.product->slabs;
  int turns = 0;
  for (const int slab : product.slabs) turns += product.weights[slab].inputs.size() / tile_turn<Real>;
  const int tiles = (rows.size + tile_rows - 1) / tile_rows;
  const int tiles_per_slab = next_slabs.size > 1 ? std::max(1, tiles / next_slabs.size) : tiles;

  Fetch fetch{reinterpret_cast<const char*>(&product), 0};  // nothing, at an address that is in cache
  for (int first = 0, slab = 0, tiles_left = 0; first < rows.size; --tiles_left) {
    if (tiles_left == 0 && slab < next_slabs.size) {
      const Slab<Real>& weights = next.product->weights[next_slabs[slab++]];
      const auto bytes = static_cast<int>(next.strips().size * weights.stride * sizeof(Real));
      fetch = {reinterpret_cast<const char*>(weights[next.strips()[0]]),
               bytes / std::max(1, tiles_per_slab * turns) + 1};
      tiles_left = tiles_per_slab;
    } else if (tiles_left == 0) {
      fetch.bytes_per_turn = 0;
    }
    const int height = next_piece(rows.size - first, tile_rows);
    const bool eager = fetch.bytes_per_turn > easy_fetch<Real>;
    fetch.next = tile_kernel<Real>(height, strips.size, eager)(product, &rows[first], strips.items, fetch);
    first += height;
  }
}

// Runs the products in turn.
template <class Real>
HWY_NOINLINE void multiply(List<Product<Real>> products) {
  for (Panel<Real> panel{products.begin(), 0}; panel.product != products.end();) {
    const Panel<Real> next = panel.next();
    multiply_panel(panel, next.product != products.end() ? next : panel);
    panel = next;
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
