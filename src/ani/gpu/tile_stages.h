// Gives each centre a row, by element and then by bin, and cuts the rows into tiles. Rows with the same
// blocks end up together, so a tile has few blocks that its own rows lack.
#pragma once

#include "ani/gpu/chunk.h"

namespace ani::gpu {

// A team per element: finds where each of its bins starts.
struct BinStage {
  static constexpr const char* name = "bins";

  int elements;
  Tiling tiling;

  int scratch_bytes() const { return 0; }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int element) const {
    const int bins = bins_per_element(elements);
    const int end = (element + 1) * bins;
    int rows = 0;
    for (int first = element * bins; first < end; first += team.size()) {
      const int bin = first + team.rank();
      const Prefix prefix = team.scan(bin < end ? static_cast<int>(tiling.bin_counts[bin]) : 0);
      if (bin < end) tiling.bin_starts[bin] = rows + prefix.before;
      rows += prefix.total;
    }
    if (team.rank() == 0) tiling.element_counts[element] = rows;
  }
};

// Writes the model's feature with which each stored slice starts.
template <class Team>
ANI_INLINE void list_slices(const Team& team, const FeatureLayout& layout, const BlockSet& blocks,
                            int* slices) {
  const auto list = [&](int block, int stored_at) {
    for (int feature = 0; feature < layout.width(block); feature += slice_width) {
      slices[(stored_at + feature) / slice_width] = layout.offset(block) + feature;
    }
  };
  for (int a = team.rank(); a < layout.elements; a += team.size()) {
    if (blocks.all.has(a)) list(layout.radial_block(a), blocks.radial_offset(a));
  }
  const int near = blocks.near.size();
  for (int pair = team.rank(); pair < near * near; pair += team.size()) {
    const int a = pair / near;
    const int b = pair % near;
    if (a <= b) list(layout.angular_block(blocks.near[a], blocks.near[b]), blocks.angular_offset(a, b));
  }
}

// A team per tile: finds its element, its rows and its blocks.
struct TileStage {
  static constexpr const char* name = "tiles";

  FeatureLayout layout;
  Tiling tiling;

  int scratch_bytes() const { return 0; }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    Tile tile{0, 0, 0};
    int first_tile = 0;
    for (int element = 0; element < layout.elements; ++element) {
      const int count = tiling.element_counts[element];
      const int first_row = (index - first_tile) * tiling.tile_rows;
      if (first_row >= 0 && first_row < count) {
        const int rows = smaller(tiling.tile_rows, count - first_row);
        tile = {element, rows, shells_of_rows(team, element, first_row, first_row + rows)};
      }
      if (index == 0 && team.rank() == 0) tiling.element_starts[element] = first_tile * tiling.tile_rows;
      first_tile += divide_up(count, tiling.tile_rows);
    }
    if (team.rank() == 0) tiling.tiles[index] = tile;
    list_slices(team, layout, BlockSet(layout, tile.shells), tiling.slices[index]);
  }

 private:
  template <class Team>
  ANI_INLINE Word shells_of_rows(const Team& team, int element, int first_row, int end_row) const {
    const int bins = bins_per_element(layout.elements);
    Word shells = 0;
    for (int bin = element * bins + team.rank(); bin < (element + 1) * bins; bin += team.size()) {
      const int start = tiling.bin_starts[bin];
      const int end = start + static_cast<int>(tiling.bin_counts[bin]);
      if (start < end_row && end > first_row) shells |= tiling.bin_shells[bin];
    }
    return team.bit_or(shells);
  }
};

}  // namespace ani::gpu
