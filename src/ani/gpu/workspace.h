#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "ani/gpu/device_model.h"
#include "ani/gpu/product.h"

namespace ani::gpu {

// How the networks are run, which decides what they keep in memory.
enum class Networks {
  by_layers,
  fused,           // all layers and members in one kernel
  fused_by_member  // with the members side by side, on rows that are not sorted
};

struct Scheme {
  Networks networks;
  int tile_rows;
};

// The memory that one chunk of centres passes through.
template <class T, class Backend>
class Workspace {
 public:
  Workspace(Backend& backend, const DeviceModel<T, Backend>& model) : backend_(backend), model_(model) {}

  std::size_t bytes_per_centre(Networks networks, const Capacity& capacity, int members) const {
    const int values = (keeps_slopes(networks) ? 2 : 1) * values_per_row(networks, members);
    return sizeof(Centre) + capacity.edges * (sizeof(Edge<T>) + 1) + shell_slots() * sizeof(int) +
           (layout().size() + values + members * energy_parts(networks)) * sizeof(T);
  }

  // Makes room for this many centres at a time.
  Chunk<T> reserve(int centres, const Scheme& scheme, const Capacity& capacity, int members) {
    Chunk<T> chunk{};
    chunk.capacity = capacity;
    chunk.tiling = reserve_tiling(centres, scheme);
    rows_ = chunk.tiling.is_sorted() ? chunk.tiling.tile_count * scheme.tile_rows : centres;
    chunk.centres = centres_.reserve(centres);
    chunk.edges = matrix(edges_, centres, capacity.edges);
    chunk.edge_elements = matrix(edge_elements_, centres, capacity.edges);
    chunk.shell_starts = matrix(shell_starts_, centres, shell_slots());
    chunk.features = matrix(features_, rows_, layout().size());
    chunk.energy_parts = matrix(energy_parts_, rows_, members * energy_parts(scheme.networks));
    const Matrix<T> values = matrix(values_, rows_, values_per_row(scheme.networks, members));
    if (keeps_slopes(scheme.networks)) matrix(slopes_, rows_, values.stride);
    chunk.gradients = scheme.networks == Networks::by_layers ? chunk.features : values;
    return chunk;
  }

  void empty_bins() { bins_.zeroed(2 * bin_count()); }

  Product<T> product(Pass pass, int layer, const Chunk<T>& chunk, const Members& members) const {
    Product<T> product{};
    product.pass = pass;
    product.layer = layer;
    product.members = members;
    product.activation = model_.activation;
    product.celu_alpha = model_.celu_alpha;
    product.weights = model_.weights.data();
    product.shapes = model_.layers.data() + layer * layout().elements;
    product.layout = layout();
    product.tiling = chunk.tiling;
    product.inputs = layer == 0 ? chunk.features : units(values_, layer - 1, members.count);
    product.outputs = units(values_, layer, members.count);
    product.energy_parts = chunk.energy_parts;

    const int stored = pass == Pass::forward ? layer : layer - 1;
    product.max_columns = stored < 0 ? layout().size() : model_.layer_widths[stored];
    product.slopes =
        stored < 0 ? chunk.features
                   : units(keeps_slopes(Networks::by_layers) ? slopes_ : values_, stored, members.count);
    return product;
  }

 private:
  template <class Item>
  using Array = Buffer<Item, Backend>;

  template <class Item>
  static Matrix<Item> matrix(Array<Item>& array, int rows, int columns) {
    return {array.reserve(static_cast<std::size_t>(rows) * columns), columns};
  }

  const FeatureLayout& layout() const { return model_.featurizer.layout; }
  int shell_slots() const { return 2 * layout().elements + 1; }
  int bin_count() const { return layout().elements * bins_per_element(layout().elements); }
  bool keeps_slopes(Networks networks) const {
    return networks == Networks::by_layers && model_.activation != Activation::celu;
  }
  int energy_parts(Networks networks) const {
    return networks == Networks::by_layers ? model_.widest_readout / 4 : 1;
  }
  int units_before(int layer) const {
    return std::accumulate(model_.layer_widths.begin(), model_.layer_widths.begin() + layer, 0);
  }

  // A fused kernel keeps no hidden layer. Its later members still need the features, so their gradient is
  // apart.
  int values_per_row(Networks networks, int members) const {
    if (networks == Networks::by_layers)
      return members * units_before(static_cast<int>(model_.layer_widths.size()));
    return (networks == Networks::fused ? 1 : members) * layout().size();
  }

  Matrix<T> units(const Array<T>& array, int layer, int members) const {
    return {array.data() + static_cast<std::size_t>(rows_) * members * units_before(layer),
            members * model_.layer_widths[layer]};
  }

  Tiling reserve_tiling(int centres, const Scheme& scheme) {
    const int elements = layout().elements;
    Tiling tiling{};
    tiling.tile_rows = scheme.tile_rows;
    tiling.tile_count = most_tiles(centres, scheme.tile_rows, elements);
    tiling.bin_counts = bins_.reserve(2 * bin_count());
    tiling.bin_shells = tiling.bin_counts + bin_count();
    if (scheme.networks == Networks::fused_by_member) {
      tiling.bin_rows = matrix(bin_rows_, elements, centres);
      return tiling;
    }
    tiling.bin_starts = bin_starts_.reserve(bin_count());
    tiling.element_counts = element_counts_.reserve(elements);
    tiling.element_starts = element_starts_.reserve(elements);
    tiling.tiles = tiles_.reserve(tiling.tile_count);
    tiling.slices = matrix(slices_, tiling.tile_count, layout().size() / slice_width);
    return tiling;
  }

  Backend& backend_;
  const DeviceModel<T, Backend>& model_;
  int rows_ = 0;

  Array<Centre> centres_{backend_};
  Array<Edge<T>> edges_{backend_};
  Array<std::uint8_t> edge_elements_{backend_};
  Array<int> shell_starts_{backend_};
  Array<Word> bins_{backend_};
  Array<int> bin_starts_{backend_}, element_counts_{backend_}, element_starts_{backend_}, slices_{backend_};
  Array<int> bin_rows_{backend_};
  Array<Tile> tiles_{backend_};
  Array<T> features_{backend_}, energy_parts_{backend_};
  Array<T> values_{backend_}, slopes_{backend_};  // by layers: [hidden layer][row][member][unit]
};

}  // namespace ani::gpu
