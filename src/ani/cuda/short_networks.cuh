// The networks of a small system, which has too few rows to fill a card. A block takes 16 rows of one element
// through one member, and each warp a slice of every layer. A weight is used once, so it goes from the L2
// cache straight to a register.
#pragma once

#include "ani/cuda/split_arithmetic.cuh"
#include "ani/gpu/tile_stages.h"

namespace ani::cuda {

inline constexpr int short_warps = most_first_slices;

// A slab that all warps read, with its lanes' slots in different banks.
struct SharedSlab {
  struct alignas(16) Registers {
    Halves at[4];
  };
  Registers hi[warp_size], lo[warp_size];

  __device__ __forceinline__ void store(const SplitSlab& slab) {
    hi[lane()] = {{slab.hi[0], slab.hi[1], slab.hi[2], slab.hi[3]}};
    lo[lane()] = {{slab.lo[0], slab.lo[1], slab.lo[2], slab.lo[3]}};
  }
  __device__ __forceinline__ SplitSlab load() const {
    const Registers h = hi[lane()], l = lo[lane()];
    return {{h.at[0], h.at[1], h.at[2], h.at[3]}, {l.at[0], l.at[1], l.at[2], l.at[3]}};
  }
};

struct ShortScratch {
  SharedSlab *features, *odd, *even;  // the layers take turns at the last two
  int* slices;                        // as in Tiling
  float* energies;                    // [slice of the last layer][row]

  template <class Space>
  ANI_INLINE static ShortScratch lay_out(Space& space, int feature_slices) {
    return {space.template take<SharedSlab>(feature_slices),
            space.template take<SharedSlab>(most_first_slices),
            space.template take<SharedSlab>(most_second_slices), space.template take<int>(feature_slices),
            space.template take<float>(most_third_slices * slab_rows)};
  }
};

template <Activation activation>
class ShortNetworks {
 public:
  // `rows` lists the tile's, of which there are `row_count`.
  __device__ __forceinline__ ShortNetworks(const NetworkPass& pass, int member, int element, const int* rows,
                                           int row_count)
      : pass_(pass),
        network_(pass.networks[(pass.members.first + member) * pass.layout.elements + element]),
        blocks_(pass.layout, pass.tiling.bin_shells[element]),
        units_(pass.celu_alpha),
        rows_(Rows::of(row_count, [&](int row) { return rows[row]; })),
        member_(member),
        warp_(warp_index()) {
    gpu::ScratchCutter cutter{shared_memory};
    scratch_ = ShortScratch::lay_out(cutter, pass.layout.size() / gpu::slice_width);
  }

  __device__ __forceinline__ void run() {
    const SplitLayer &first = network_.layers[0], &second = network_.layers[1], &third = network_.layers[2];
    const int feature_slices = blocks_.size() / gpu::slice_width;
    const auto same = [](int slice) { return slice; };
    const auto in_model = [&](int slice) { return scratch_.slices[slice] / gpu::slice_width; };
    if (warp_ == 0) gpu::list_slices(WarpTeam(nullptr), pass_.layout, blocks_, scratch_.slices);
    __syncthreads();
    for (int slice = warp_; slice < feature_slices; slice += short_warps) {
      scratch_.features[slice].store(units_.split(rows_.load(pass_.features, in_model(slice)), value_scale));
    }
    __syncthreads();

    Slab first_slopes{}, second_slopes{};
    step(first, [&] {
      first_slopes = forward(first, scratch_.features, feature_slices, in_model);
      scratch_.odd[warp_].store(units_.activate(first_slopes, first.unscale));
    });
    step(second, [&] {
      second_slopes = forward(second, scratch_.odd, first.slices, same);
      scratch_.even[warp_].store(units_.activate(second_slopes, second.unscale));
    });
    step(third, [&] { read_out(forward(third, scratch_.even, second.slices, same)); });
    if (warp_ == short_warps - 1) store_energies();

    if (pass_.gradients.data != nullptr) {
      step(second, [&] {
        const Slab sums = backward(third, scratch_.odd, warp_);
        scratch_.even[warp_].store(units_.split(times_slopes(sums, second_slopes), third.unscale));
      });
      step(first, [&] {
        const Slab sums = backward(second, scratch_.even, warp_);
        scratch_.odd[warp_].store(units_.split(times_slopes(sums, first_slopes), second.unscale));
      });
      const gpu::Matrix<float> gradient = pass_.gradients.from(0, member_ * pass_.layout.size());
      const float share = share_of(pass_, member_, network_);
      for (int slice = warp_; slice < feature_slices; slice += short_warps) {
        rows_.store(gradient, slice, plus_scaled({}, share, backward(first, scratch_.odd, in_model(slice))));
      }
    }
    units_.report_overflow(pass_.report);
  }

 private:
  // Each warp that has a slice of the layer makes it, and then all may read it.
  template <class Work>
  __device__ __forceinline__ void step(const SplitLayer& layer, Work work) const {
    if (warp_ < layer.slices) work();
    __syncthreads();
  }

  // The loads of several patches are under way at once, since their latency is what a small system waits for.
  template <class PatchAt>
  __device__ __forceinline__ static Slab multiply(Slab sums, const SharedSlab* left, int slices,
                                                  PatchAt patch_at) {
    constexpr int ahead = 4;
    ANI_ROLLED
    for (int first = 0; first < slices; first += ahead) {
      LanePatch weights[ahead];
      ANI_IN_REGISTERS
      for (int i = 0; i < ahead; ++i) weights[i] = lane_patch(*patch_at(gpu::smaller(first + i, slices - 1)));
      ANI_IN_REGISTERS
      for (int i = 0; i < ahead; ++i) {
        if (first + i < slices) add_product(sums, left[first + i].load(), weights[i]);
      }
    }
    return sums;
  }

  template <class PanelOf>
  __device__ __forceinline__ Slab forward(const SplitLayer& layer, const SharedSlab* inputs, int slices,
                                          PanelOf panel_of) const {
    const Patch* column = network_.patches + layer.forward + warp_;
    const int stride = layer.slices;
    return multiply(biases_of(layer, warp_), inputs, slices,
                    [&](int slice) { return column + stride * panel_of(slice); });
  }

  __device__ __forceinline__ Slab backward(const SplitLayer& layer, const SharedSlab* gradient,
                                           int panel) const {
    const Patch* patches = network_.patches + layer.backward + panel * layer.slices;
    return multiply({}, gradient, layer.slices, [&](int slice) { return patches + slice; });
  }

  __device__ __forceinline__ void read_out(const Slab& sums) {
    float energies[2] = {};
    scratch_.odd[warp_].store(units_.read_out(sums, network_, warp_, energies));
    ANI_IN_REGISTERS
    for (int which = 0; which < 2; ++which) {
      const float energy = sum_row(energies[which]);
      if (lane() % 4 == 0) scratch_.energies[warp_ * slab_rows + lane_row(which)] = energy;
    }
  }

  __device__ __forceinline__ void store_energies() const {
    ANI_IN_REGISTERS
    for (int which = 0; which < 2; ++which) {
      if (lane() % 4 != 0 || !rows_.has(which)) continue;
      float energy = 0;
      for (int slice = 0; slice < network_.layers[2].slices; ++slice) {
        energy += scratch_.energies[slice * slab_rows + lane_row(which)];
      }
      pass_.energies[rows_.at[which]][member_] = energy;
    }
  }

  const NetworkPass& pass_;
  const SplitNetwork& network_;
  gpu::BlockSet blocks_;  // those of any centre of the element
  Units<activation> units_;
  ShortScratch scratch_;
  Rows rows_;
  int member_, warp_;
};

// Only the device knows how many centres each element has, so the last blocks may find no tile.
template <Activation activation>
__global__ void __launch_bounds__(short_warps* warp_size, 1) run_short_networks(const NetworkPass pass) {
  const int block = static_cast<int>(blockIdx.x);
  int first = block / pass.members.count * slab_rows;
  for (int element = 0; element < pass.layout.elements; ++element) {
    const int count = static_cast<int>(pass.tiling.bin_counts[element]);
    if (first < count) {
      const int* rows = pass.tiling.bin_rows[element] + first;
      return ShortNetworks<activation>(pass, block % pass.members.count, element, rows, count - first).run();
    }
    first -= gpu::round_up(count, slab_rows);
  }
}

}  // namespace ani::cuda
