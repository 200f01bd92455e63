// One layer of all the networks, forward or backward, as a matrix product for each tile and member.
// A back end supplies the loops that multiply. What they multiply, and what becomes of the sums, is here.
#pragma once

#include "ani/gpu/chunk.h"
#include "ani/terms.h"

namespace ani::gpu {

// sums[rows][columns] = left[rows][depth] x weights[depth][columns]. Depth and columns are whole slices.
// Every row of the tile may be stored to, even beyond `rows`.
template <class T>
struct TileProduct {
  int rows = 0, columns = 0, depth = 0;
  Matrix<T> left;
  Matrix<const T> weights;
  // In the first layer, only the tile's slices of the weights' rows (forward) or columns (backward) are used.
  const int* row_slices = nullptr;
  const int* column_slices = nullptr;

  Matrix<T> results, slopes, energy_parts;
  const T* biases = nullptr;
  const T* readout = nullptr;  // of the last hidden layer only
  const double* member_weight = nullptr;

  ANI_INLINE int weight_row(int k) const { return gathered(row_slices, k); }
  ANI_INLINE int weight_column(int column) const { return gathered(column_slices, column); }

 private:
  ANI_INLINE static int gathered(const int* slices, int index) {
    return slices == nullptr ? index : slices[index / slice_width] + index % slice_width;
  }
};

// A store finishes a quad of sums. It fetches what it needs apart, so that a kernel can start many loads
// before it waits for the first.

// Adds the bias and activates. The last hidden layer keeps only what its readout needs: the quad's part of
// the energy, and the weighted gradient with which the backward pass starts.
template <class T, Activation activation>
struct ForwardStore {
  const TileProduct<T>& tile;
  double celu_alpha;

  ANI_INLINE Quad<T> fetch(int /*row*/, int column) const { return quad_at(tile.biases + column); }

  ANI_INLINE void operator()(int row, int column, const Quad<T>& sums, const Quad<T>& biases) const {
    Quad<T> values, slopes;
    ANI_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Sloped<T> unit = activate(sums.at[i] + biases.at[i], activation, celu_alpha);
      values.at[i] = unit.value;
      slopes.at[i] = unit.slope;
    }
    if (tile.readout != nullptr) {
      const Quad<T> readout = quad_at(tile.readout + column);
      const T weight = static_cast<T>(*tile.member_weight);
      T energy = 0;
      ANI_UNROLL
      for (int i = 0; i < 4; ++i) {
        energy += readout.at[i] * values.at[i];
        values.at[i] = weight * readout.at[i] * slopes.at[i];
      }
      tile.energy_parts[row][column / 4] = energy;
    } else if (activation != Activation::celu) {
      quad_at(tile.slopes[row] + column) = slopes;
    }
    quad_at(tile.results[row] + column) = values;
  }
};

// Multiplies by the activation's slope, and overwrites the layer's values with their gradient.
template <class T, Activation activation>
struct BackwardStore {
  const TileProduct<T>& tile;
  double celu_alpha;

  ANI_INLINE Quad<T> fetch(int row, int column) const {
    return quad_at((activation == Activation::celu ? tile.results[row] : tile.slopes[row]) + column);
  }

  ANI_INLINE void operator()(int row, int column, Quad<T> sums, const Quad<T>& kept) const {
    ANI_UNROLL
    for (int i = 0; i < 4; ++i) {
      sums.at[i] *= activation == Activation::celu ? celu_slope(kept.at[i], celu_alpha) : kept.at[i];
    }
    quad_at(tile.results[row] + column) = sums;
  }
};

// Overwrites the features with their gradient.
template <class T>
struct FeatureStore {
  const TileProduct<T>& tile;

  ANI_INLINE Quad<T> fetch(int /*row*/, int /*column*/) const { return {}; }

  ANI_INLINE void operator()(int row, int column, const Quad<T>& sums, const Quad<T>& /*nothing*/) const {
    quad_at(tile.results[row] + column) = sums;
  }
};

enum class Pass { forward, backward };

template <class T>
struct Product {
  Pass pass;
  int layer;
  int max_columns;  // of any tile
  Members members;
  Activation activation;
  double celu_alpha;

  const T* weights;
  const PackedLayer* shapes;  // [element]
  FeatureLayout layout;
  Tiling tiling;

  // [row][member][unit], each member as wide as the row's element has it. Members share the features.
  Matrix<T> inputs, outputs;
  Matrix<T> slopes;  // of the side that is stored to; unused with CELU
  Matrix<T> energy_parts;

  // The features' gradient is summed over the members, so there they form one deep product.
  ANI_INLINE bool ends_at_features() const { return pass == Pass::backward && layer == 0; }
  ANI_INLINE int products_per_tile() const { return ends_at_features() ? 1 : members.count; }

  // It has no columns if there is nothing to do.
  ANI_INLINE TileProduct<T> for_tile(int index, int member) const {
    const Tile tile = tiling.tiles[index];
    const PackedLayer shape = shapes[tile.element];
    TileProduct<T> product;
    if (tile.rows == 0 || shape.outputs == 0) return product;

    const int row = index * tiling.tile_rows;
    const int input_count = layer == 0 ? BlockSet(layout, tile.shells).size() : shape.inputs;
    const int first_input = layer == 0 ? 0 : member * shape.inputs;
    const int first_output = member * shape.outputs;
    const int* slices = layer == 0 ? tiling.slices[index] : nullptr;
    const std::ptrdiff_t earlier_outputs = (members.first + member) * shape.outputs;
    product.rows = tile.rows;
    if (pass == Pass::forward) {
      product.columns = shape.outputs;
      product.depth = input_count;
      product.left = inputs.from(row, first_input);
      product.weights = {weights + shape.forward + earlier_outputs * shape.inputs, shape.outputs};
      product.row_slices = slices;
      product.results = outputs.from(row, first_output);
      product.slopes = slopes.from(row, first_output);
      product.energy_parts = energy_parts.from(row, shape.is_last ? first_output / 4 : 0);
      product.biases = weights + shape.biases + earlier_outputs;
      product.readout = shape.is_last ? weights + shape.readout + earlier_outputs : nullptr;
      product.member_weight = members.weights + member;
    } else {
      product.columns = input_count;
      product.depth = layer == 0 ? members.count * shape.outputs : shape.outputs;
      product.left = outputs.from(row, first_output);
      product.weights = {weights + shape.backward + earlier_outputs * shape.inputs, shape.inputs};
      product.column_slices = slices;
      product.results = inputs.from(row, first_input);
      product.slopes = slopes.from(row, first_input);
    }
    return product;
  }

  // Calls use(store) with the store that this product needs.
  template <class Use>
  ANI_INLINE void with_store(const TileProduct<T>& tile, Use&& use) const {
    const bool celu = activation == Activation::celu;
    if (ends_at_features()) {
      use(FeatureStore<T>{tile});
    } else if (pass == Pass::forward) {
      celu ? use(ForwardStore<T, Activation::celu>{tile, celu_alpha})
           : use(ForwardStore<T, Activation::gelu>{tile, celu_alpha});
    } else {
      celu ? use(BackwardStore<T, Activation::celu>{tile, celu_alpha})
           : use(BackwardStore<T, Activation::gelu>{tile, celu_alpha});
    }
  }
};

}  // namespace ani::gpu
