#pragma once

#include "ani/gpu/product.h"

namespace ani::gpu {

// A team per tile, member and band of columns. Each thread holds a patch of sums in registers, and leaves
// the sharing of operands to the caches.
template <class T>
struct PortableProductStage {
  static constexpr const char* name = "product";
  static constexpr int band_columns = 64;
  static constexpr int patch_rows = 4;
  static constexpr int patch_quads = 2;
  static constexpr int patch_columns = 4 * patch_quads;

  Product<T> product;

  int scratch_bytes() const { return 0; }
  ANI_INLINE int bands() const { return divide_up(product.max_columns, band_columns); }
  int team_count() const { return product.tiling.tile_count * product.products_per_tile() * bands(); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const int members = product.products_per_tile();
    const TileProduct<T> tile = product.for_tile(index / bands() / members, index / bands() % members);
    const int first_column = index % bands() * band_columns;
    if (first_column >= tile.columns) return;

    const int across = smaller(band_columns, tile.columns - first_column) / patch_columns;
    const int patches = across * divide_up(tile.rows, patch_rows);
    for (int patch = team.rank(); patch < patches; patch += team.size()) {
      const int row = patch / across * patch_rows;
      const int column = first_column + patch % across * patch_columns;
      const Patch sums = multiply(tile, row, column);
      product.with_store(tile, [&](const auto& store) {
        ANI_UNROLL
        for (int i = 0; i < patch_rows * patch_quads; ++i) {
          const int at_row = row + i / patch_quads;
          const int at_column = column + 4 * (i % patch_quads);
          store(at_row, at_column, sums.at[i / patch_quads][i % patch_quads], store.fetch(at_row, at_column));
        }
      });
    }
  }

 private:
  struct Patch {
    Quad<T> at[patch_rows][patch_quads];
  };

  ANI_INLINE static Patch multiply(const TileProduct<T>& tile, int row, int column) {
    const T* left[patch_rows];
    ANI_UNROLL
    for (int i = 0; i < patch_rows; ++i) left[i] = tile.left[smaller(row + i, tile.rows - 1)];
    const int weight_column = tile.weight_column(column);

    Patch sums{};
    for (int slice = 0; slice < tile.depth; slice += slice_width) {
      const Matrix<const T> weights = tile.weights.from(tile.weight_row(slice), weight_column);
      for (int k = 0; k < slice_width; ++k) {
        ANI_UNROLL
        for (int quad = 0; quad < patch_quads; ++quad) {
          const Quad<T> right = quad_at(weights[k] + 4 * quad);
          ANI_UNROLL
          for (int i = 0; i < patch_rows; ++i) add_scaled(sums.at[i][quad], left[i][slice + k], right);
        }
      }
    }
    return sums;
  }
};

template <class Backend, class T>
void launch_portable_product(Backend& backend, const Product<T>& product) {
  const PortableProductStage<T> stage{product};
  backend.launch(stage, stage.team_count());
}

}  // namespace ani::gpu
