// What the stages hand to one another, in device memory, for one chunk of centres.
#pragma once

#include <cstdint>

#include "ani/gpu/blocks.h"
#include "ani/gpu/packed_model.h"
#include "ani/gpu/team.h"
#include "ani/neighborhood.h"
#include "ani/vec3.h"

namespace ani::gpu {

template <class T>
struct alignas(16) Edge {
  Vec3<T> vector;
  int neighbor;
};

template <class T>
struct alignas(16) Ray {
  Vec3<T> direction;
  T r;
};

template <class T>
ANI_INLINE Ray<T> ray_along(const Vec3<T>& vector) {
  const T r = sqrt(dot(vector, vector));
  return {(T(1) / r) * vector, r};
}

struct alignas(16) Centre {
  int atom;
  int element;  // if it is no_element, nothing else is known of this centre
  int bin;
  int place;  // in its bin. It varies from run to run, and no result depends on it
};

// Rows of the networks' matrices that share an element and a set of blocks.
struct alignas(16) Tile {
  int element;
  int rows;  // zero for a tile that is not needed
  Word shells;
};

// The members that are requested.
struct Members {
  int first;
  int count;
  const double* weights;  // [requested member]
};

// How many edges a centre has room for.
struct Capacity {
  int edges;
  int near_edges;
};

// What the host learns of an evaluation. Each field is a maximum that starts at zero.
struct Report {
  Word bad_atom;        // complemented, so that the lowest wins
  Word crowded_atom;    // likewise
  Word collapsed_pair;  // centre and neighbour, likewise
  Word edges_wanted;    // by centres that had no room
  Word near_edges_wanted;
  Word overflowed;  // a number outgrew the tensor cores' range

  template <class Team>
  ANI_INLINE void mark_bad(const Team& team, int atom) {
    team.atomic_max(&bad_atom, ~static_cast<Word>(atom));
  }
  template <class Team>
  ANI_INLINE void mark_crowded(const Team& team, int atom) {
    team.atomic_max(&crowded_atom, ~static_cast<Word>(atom));
  }
  template <class Team>
  ANI_INLINE void mark_collapsed(const Team& team, int centre, int neighbor) {
    team.atomic_max(&collapsed_pair, ~(static_cast<Word>(centre) << 32 | static_cast<Word>(neighbor)));
  }
};

// Each element may leave its last tile nearly empty.
ANI_INLINE int most_tiles(int centres, int tile_rows, int elements) {
  return smaller(centres, divide_up(centres, tile_rows) + elements - 1);
}

struct Tiling {
  int tile_rows;
  int tile_count;  // enough for any mix of elements

  Word* bin_counts;     // [bin]
  Word* bin_shells;     // [bin]: those of any of its centres
  int* bin_starts;      // [bin]: its first row, counted from its element's
  int* element_counts;  // [element]
  int* element_starts;  // [element]: its first row
  Tile* tiles;
  Matrix<int> slices;  // [tile][stored slice]: the model's feature with which it starts

  // A small system is not worth sorting. Then each element is one bin, a centre's row is its index, and this
  // takes the place of the starts, tiles and slices.
  Matrix<int> bin_rows;  // [element][place]; or null

  ANI_INLINE bool is_sorted() const { return bin_rows.data == nullptr; }

  ANI_INLINE int row_of(const Centre& centre) const {
    return is_sorted() ? element_starts[centre.element] + bin_starts[centre.bin] + centre.place
                       : centre.place;
  }

  // Those whose blocks a row stores. Unsorted features are written before their bin is complete, so they have
  // all.
  ANI_INLINE Word feature_shells(const FeatureLayout& layout, int row) const {
    return is_sorted() ? tiles[row / tile_rows].shells : (Word{1} << layout.elements) - 1;
  }
  ANI_INLINE Word gradient_shells(const Centre& centre, int row) const {
    return is_sorted() ? tiles[row / tile_rows].shells : bin_shells[centre.bin];
  }

  // One thread puts the chunk's centre `index` into its bin.
  template <class Team>
  ANI_INLINE void enter(const Team& team, const FeatureLayout& layout, int index, Word shells,
                        Centre& centre) const {
    centre.bin =
        is_sorted() ? bin_of(centre.element, BlockSet(layout, shells), layout.elements) : centre.element;
    const int place = static_cast<int>(team.atomic_add(&bin_counts[centre.bin], 1));
    team.atomic_or(&bin_shells[centre.bin], shells);
    centre.place = is_sorted() ? place : index;
    if (!is_sorted()) bin_rows[centre.bin][place] = index;
  }
};

template <class T>
struct Chunk {
  int first_centre;
  Capacity capacity;
  Tiling tiling;

  Centre* centres;                     // [centre of the chunk]
  Matrix<Edge<T>> edges;               // [centre][edge]
  Matrix<std::uint8_t> edge_elements;  // [centre][edge]
  Matrix<int> shell_starts;            // [centre][shell], and then the number of edges
  Matrix<T> features;                  // [row][stored block]
  Matrix<T> gradients;                 // of the energy by the features, which they may overwrite
  Matrix<T> energy_parts;              // [row][member][part]
  Report* report;
};

}  // namespace ani::gpu
