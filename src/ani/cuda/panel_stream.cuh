// Brings a tile's weights from the L2 cache into shared memory, a panel at a time, ahead of their use.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "ani/cuda/split_arithmetic.cuh"

namespace ani::cuda {

// Counted in a network's patches.
struct alignas(8) Panel {
  int first, size;
};

// The whole block must make it, and call next() once for each panel of each member.
class PanelStream {
 public:
  struct Buffer {
    Patch patches[most_first_slices];
  };

  static constexpr int most_panels(int feature_slices) {
    return 2 * (feature_slices + most_first_slices + most_second_slices);
  }

  // Two buffers or three, and room for most_panels().
  __device__ __forceinline__ PanelStream(Buffer* buffers, int buffer_count, Panel* plan)
      : buffers_(buffers), buffer_count_(buffer_count), plan_(plan) {}

  // `features` lists the tile's slices, as Tiling::slices does.
  __device__ __forceinline__ void start(const SplitNetwork& first_member, int members, const int* features,
                                        int feature_slices, bool comes_back) {
    const int way_out = write_plan(first_member, features, feature_slices);
    plan_size_ = comes_back ? 2 * way_out : way_out;
    patches_ = first_member.patches;
    member_stride_ = first_member.patch_count;
    members_left_ = members;
    __syncthreads();
    for (int buffer = 0; buffer < buffer_count_ - 1; ++buffer) fetch(buffer);
    buffer_ = buffer_count_ - 1;
  }

  __device__ __forceinline__ const Patch* next() {
    buffer_count_ == 3 ? __pipeline_wait_prior(1) : __pipeline_wait_prior(0);
    __syncthreads();  // this panel has arrived, and the last one's buffer is free
    fetch(buffer_);
    buffer_ = buffer_ + 1 < buffer_count_ ? buffer_ + 1 : 0;
    return buffers_[buffer_].patches;
  }

 private:
  // The forward pass goes through the layers and the backward pass returns. Gives the panels of one way.
  __device__ __forceinline__ int write_plan(const SplitNetwork& network, const int* features,
                                            int feature_slices) const {
    const int way_out = feature_slices + network.layers[0].slices + network.layers[1].slices;
    for (int index = 0, before = 0, inputs = feature_slices; index < split_depth; ++index) {
      const SplitLayer& layer = network.layers[index];
      for (int input = static_cast<int>(threadIdx.x); input < inputs; input += static_cast<int>(blockDim.x)) {
        const int offset = layer.slices * (index == 0 ? features[input] / gpu::slice_width : input);
        plan_[before + input] = {layer.forward + offset, layer.slices};
        plan_[2 * way_out - before - inputs + input] = {layer.backward + offset, layer.slices};
      }
      before += inputs;
      inputs = layer.slices;
    }
    return way_out;
  }

  // Every call commits a group of copies, even an empty one, so that waiting can count groups.
  __device__ __forceinline__ void fetch(int buffer) {
    if (members_left_ > 0) {
      const Panel panel = plan_[fetched_];
      const auto* from = reinterpret_cast<const Patch::Fragment*>(patches_ + panel.first);
      auto* to = reinterpret_cast<Patch::Fragment*>(buffers_ + buffer);
      const unsigned fragments = panel.size * (sizeof(Patch) / sizeof(*to));
      ANI_ROLLED
      for (unsigned index = threadIdx.x; index < fragments; index += blockDim.x) {
        __pipeline_memcpy_async(to + index, from + index, sizeof(*to));
      }
      if (++fetched_ == plan_size_) {
        fetched_ = 0;
        patches_ += member_stride_;
        --members_left_;
      }
    }
    __pipeline_commit();
  }

  Buffer* buffers_;
  int buffer_count_;
  Panel* plan_;
  int plan_size_ = 0;

  const Patch* patches_ = nullptr;  // of the member that is being fetched
  int member_stride_ = 0, members_left_ = 0;
  int fetched_ = 0;  // of that member's panels
  int buffer_ = 0;   // in use
};

}  // namespace ani::cuda
