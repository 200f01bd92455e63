// The networks of a large system. A block takes a tile through all members, and a warp owns 16 of its rows,
// so that no activation leaves the chip. The first layer waits in shared memory, and the others in registers.
#pragma once

#include "ani/cuda/panel_stream.cuh"

namespace ani::cuda {

inline constexpr int most_tall_warps = 8;

// How a block divides its shared memory.
struct TallShape {
  int warps, buffers;
  int first_slices;  // of the widest first layer

  // A lane's own slots, side by side with its neighbours' so that they lie in different banks.
  struct ParkedSlab {
    gpu::Quad<float> rows[2][warp_size];
  };

  ANI_INLINE int parking_offset(int warp) const {
    return static_cast<int>(buffers * sizeof(PanelStream::Buffer) + warp * first_slices * sizeof(ParkedSlab));
  }
  ANI_INLINE int plan_offset() const { return parking_offset(warps); }
  int shared_bytes(int feature_slices) const {
    return plan_offset() + PanelStream::most_panels(feature_slices) * static_cast<int>(sizeof(Panel));
  }
};

template <Activation activation>
class TallNetworks {
 public:
  __device__ __forceinline__ TallNetworks(const NetworkPass& pass, const TallShape& shape,
                                          const gpu::Tile& tile)
      : pass_(pass),
        panels_(reinterpret_cast<PanelStream::Buffer*>(shared_memory), shape.buffers,
                reinterpret_cast<Panel*>(shared_memory + shape.plan_offset())),
        units_(pass.celu_alpha),
        element_(tile.element),
        feature_slices_(gpu::BlockSet(pass.layout, tile.shells).size() / gpu::slice_width) {
    const int warp = warp_index();
    parked_ = reinterpret_cast<TallShape::ParkedSlab*>(shared_memory + shape.parking_offset(warp));
    has_rows_ = tile.rows > warp * slab_rows;
  }

  __device__ __forceinline__ void run() {
    const bool comes_back = pass_.gradients.data != nullptr;
    panels_.start(network_of(0), pass_.members.count, pass_.tiling.slices[static_cast<int>(blockIdx.x)],
                  feature_slices_, comes_back);
    for (int member = 0; member < pass_.members.count; ++member) {
      const SplitNetwork& network = network_of(member);
      Slab second[most_second_slices];  // its sums, and then its slopes
      SplitSlab by_third[most_third_slices];
      first_layer(network);
      second_layer(network, second);
      third_layer(network, second, by_third, member);
      if (!comes_back) continue;
      back_to_first_layer(network, by_third, second);
      back_to_features(network, member);
    }
    units_.report_overflow(pass_.report);
  }

 private:
  __device__ __forceinline__ void first_layer(const SplitNetwork& network) {
    const SplitLayer& layer = network.layers[0];
    const int slices = layer.slices;
    Slab sums[most_first_slices];
    start(sums, layer);
    const Rows rows = find_rows();
    const auto load = [&](int slice) {
      return slice < feature_slices_ ? rows.load(pass_.features, slice) : Slab{};
    };
    Slab features = load(0);
    ANI_ROLLED
    for (int slice = 0; slice < feature_slices_; ++slice) {
      const SplitSlab inputs = units_.split(features, value_scale);
      features = load(slice + 1);  // on their way from memory while these are multiplied
      forward(sums, slices, inputs);
    }
    for_slices<most_first_slices>(slices, [&](int slice) { park(slice, sums[slice]); });
  }

  __device__ __forceinline__ void second_layer(const SplitNetwork& network,
                                               Slab (&sums)[most_second_slices]) {
    const int first_slices = network.layers[0].slices, slices = network.layers[1].slices;
    const float unscale = network.layers[0].unscale;
    start(sums, network.layers[1]);
    ANI_ROLLED
    for (int slice = 0; slice < first_slices; ++slice) {
      Slab first = parked(slice);
      const SplitSlab inputs = units_.activate(first, unscale);
      park(slice, first);
      forward(sums, slices, inputs);
    }
  }

  __device__ __forceinline__ void third_layer(const SplitNetwork& network, Slab (&second)[most_second_slices],
                                              SplitSlab (&gradient)[most_third_slices], int member) {
    const int slices = network.layers[2].slices;
    const float unscale = network.layers[1].unscale;
    Slab sums[most_third_slices];
    start(sums, network.layers[2]);
    for_slices<most_second_slices>(network.layers[1].slices, [&](int slice) {
      forward(sums, slices, units_.activate(second[slice], unscale));
    });
    float energies[2] = {};
    fill(gradient, slices, [&](int slice) { return units_.read_out(sums[slice], network, slice, energies); });
    const Rows rows = find_rows();
    ANI_IN_REGISTERS
    for (int which = 0; which < 2; ++which) {
      const float energy = sum_row(energies[which]);
      if (lane() % 4 == 0 && rows.has(which)) pass_.energies[rows.at[which]][member] = energy;
    }
  }

  __device__ __forceinline__ void back_to_first_layer(const SplitNetwork& network,
                                                      const SplitSlab (&by_third)[most_third_slices],
                                                      const Slab (&second_slopes)[most_second_slices]) {
    const int second_slices = network.layers[1].slices, third_slices = network.layers[2].slices;
    const float unscale = network.layers[2].unscale;
    SplitSlab by_second[most_second_slices];
    fill(by_second, second_slices, [&](int slice) {
      return units_.split(times_slopes(backward(by_third, third_slices), second_slopes[slice]), unscale);
    });
    const int first_slices = network.layers[0].slices;
    ANI_ROLLED
    for (int slice = 0; slice < first_slices; ++slice) {
      park(slice, times_slopes(backward(by_second, second_slices), parked(slice)));
    }
  }

  // One lane owns each entry for all members, so their sum needs no atomics.
  __device__ __forceinline__ void back_to_features(const SplitNetwork& network, int member) {
    const int first_slices = network.layers[0].slices;
    const float unscale = network.layers[1].unscale, share = share_of(pass_, member, network);
    SplitSlab by_first[most_first_slices];
    fill(by_first, first_slices, [&](int slice) { return units_.split(parked(slice), unscale); });
    const Rows rows = find_rows();
    ANI_ROLLED
    for (int slice = 0; slice < feature_slices_; ++slice) {
      const Slab earlier = member == 0 ? Slab{} : rows.load(pass_.gradients, slice);
      rows.store(pass_.gradients, slice, plus_scaled(earlier, share, backward(by_first, first_slices)));
    }
  }

  // Products with the next panel. A warp without rows only helps to fetch it.

  template <int most>
  __device__ __forceinline__ void forward(Slab (&sums)[most], int slices, const SplitSlab& inputs) {
    const Patch* panel = panels_.next();
    for_slices<most>(has_rows_ ? slices : 0,
                     [&](int slice) { add_product(sums[slice], inputs, lane_patch(panel[slice])); });
  }

  template <int most>
  __device__ __forceinline__ Slab backward(const SplitSlab (&gradient)[most], int slices) {
    const Patch* panel = panels_.next();
    Slab sums{};
    for_slices<most>(has_rows_ ? slices : 0,
                     [&](int slice) { add_product(sums, gradient[slice], lane_patch(panel[slice])); });
    return sums;
  }

  // Loops over arrays in registers. They are unrolled for the widest layer, and skip what a narrower one
  // lacks, two slices at a time so that the tensor core has independent work.

  template <int most, class Work>
  __device__ __forceinline__ static void for_slices(int slices, Work work) {
    constexpr int together = activation == Activation::celu ? 2 : 1;  // GELU has registers for only one
    ANI_IN_REGISTERS
    for (int slice = 0; slice < most; ++slice) {
      if (slice % together == 0 && slice >= slices) break;
      work(slice);
    }
  }

  // The rest is cleared, or its registers would be held from the kernel's start.
  template <int most, class Make>
  __device__ __forceinline__ static void fill(SplitSlab (&slabs)[most], int slices, Make make) {
    ANI_IN_REGISTERS
    for (int slice = 0; slice < most; ++slice) slabs[slice] = slice < slices ? make(slice) : SplitSlab{};
  }

  template <int most>
  __device__ __forceinline__ static void start(Slab (&sums)[most], const SplitLayer& layer) {
    ANI_IN_REGISTERS
    for (int slice = 0; slice < most; ++slice) sums[slice] = biases_of(layer, slice);
  }

  // Memory.

  __device__ const SplitNetwork& network_of(int member) const {
    return pass_.networks[(pass_.members.first + member) * pass_.layout.elements + element_];
  }

  // Found afresh for each use, so that their addresses hold no registers in between.
  __device__ __forceinline__ Rows find_rows() const {
    const int tile = static_cast<int>(blockIdx.x), first = warp_index() * slab_rows;
    return Rows::of(pass_.tiling.tiles[tile].rows - first,
                    [&](int row) { return tile * pass_.tiling.tile_rows + first + row; });
  }

  __device__ __forceinline__ Slab parked(int slice) const {
    return {{parked_[slice].rows[0][lane()], parked_[slice].rows[1][lane()]}};
  }

  __device__ __forceinline__ void park(int slice, const Slab& slab) const {
    parked_[slice].rows[0][lane()] = slab.rows[0];
    parked_[slice].rows[1][lane()] = slab.rows[1];
  }

  const NetworkPass& pass_;
  PanelStream panels_;
  Units<activation> units_;
  int element_, feature_slices_;
  TallShape::ParkedSlab* parked_;
  bool has_rows_;
};

template <Activation activation>
__global__ void __launch_bounds__(most_tall_warps* warp_size, 1)
    run_tall_networks(const NetworkPass pass, const TallShape shape) {
  const gpu::Tile tile = pass.tiling.tiles[blockIdx.x];
  if (tile.rows > 0) TallNetworks<activation>(pass, shape, tile).run();
}

}  // namespace ani::cuda
