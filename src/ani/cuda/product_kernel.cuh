// The matrix product that runs every layer, in plain fused multiply-adds.
//
// A block takes one tile's rows and a band of 64 columns. Slices of both operands stream into shared memory
// two steps ahead of their use. A warp takes a quarter of the rows, and a thread keeps `thread_rows` rows of
// two quads, 32 columns apart, in registers.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>

#include "ani/cuda/warp_team.cuh"
#include "ani/gpu/product.h"

namespace ani::cuda {

inline constexpr int band_columns = 64;
inline constexpr int short_tile_rows = 32;
inline constexpr int tall_tile_rows = 128;

template <class T, int tile_rows>
class BandProduct {
  static constexpr int depth = gpu::slice_width;
  static constexpr int buffers = 3;
  static constexpr int copy_bytes = 16;
  static constexpr int copy_width = copy_bytes / sizeof(T);
  static constexpr int half_band = band_columns / 2;
  static constexpr int warp_rows = tile_rows / block_warps;
  static constexpr int thread_rows = warp_rows / 4;

  struct alignas(16) Slice {
    T left[tile_rows][depth + copy_width];  // the padding puts neighbouring rows in different banks
    T weights[depth][band_columns];
  };

 public:
  static constexpr int shared_bytes = buffers * sizeof(Slice);
  static_assert(shared_bytes <= shared_memory_limit);

  // Lanes 2n and 2n + 1 read the same weights, and lanes two apart the same rows. That pattern lets shared
  // memory serve a warp's 16-byte loads in two passes, not four.
  __device__ BandProduct(const gpu::TileProduct<T>& tile, int first_column)
      : tile_(tile),
        first_column_(first_column),
        warp_row_(thread() / warp_size * warp_rows),
        row_(warp_row_ + thread() % 2 + thread() % warp_size / 16 * 2),
        column_(thread() % 16 / 2 * 4) {}

  __device__ __forceinline__ void multiply() {
    const int steps = tile_.depth / depth;
    ANI_UNROLL
    for (int step = 0; step < buffers - 1; ++step) fetch(step, steps, step);
    for (int step = 0, buffer = 0; step < steps; ++step, buffer = buffer + 1 < buffers ? buffer + 1 : 0) {
      __pipeline_wait_prior(buffers - 2);
      __syncthreads();  // this step's slice has arrived, and the last step's is free
      fetch(step + buffers - 1, steps, buffer > 0 ? buffer - 1 : buffers - 1);
      if (is_idle()) continue;
      if (first_column_ + half_band < tile_.columns) {
        accumulate<2>(slices()[buffer]);
      } else {
        accumulate<1>(slices()[buffer]);
      }
    }
  }

  template <class Store>
  __device__ __forceinline__ void store(const Store& store) const {
    if (is_idle()) return;
    ANI_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int column = first_column_ + half * half_band + column_;
      if (column >= tile_.columns) return;
      gpu::Quad<T> fetched[thread_rows];
      ANI_UNROLL
      for (int i = 0; i < thread_rows; ++i) fetched[i] = store.fetch(row(i), column);
      ANI_UNROLL
      for (int i = 0; i < thread_rows; ++i) store(row(i), column, sums_[i][half], fetched[i]);
    }
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ static Slice* slices() { return reinterpret_cast<Slice*>(shared_memory); }
  __device__ int row(int i) const { return row_ + 4 * i; }
  __device__ bool is_idle() const { return warp_row_ >= tile_.rows; }

  // Every step commits a group of copies, even an empty one, so that waiting can count groups.
  __device__ __forceinline__ void fetch(int step, int steps, int buffer) const {
    if (step < steps) {
      fetch_left(step * depth, slices()[buffer]);
      fetch_weights(step * depth, slices()[buffer]);
    }
    __pipeline_commit();
  }

  __device__ __forceinline__ void fetch_left(int first_k, Slice& slice) const {
    constexpr int across = depth / copy_width;
    const int k = thread() % across * copy_width;
    ANI_UNROLL
    for (int first = 0; first < tile_rows; first += block_threads / across) {
      const int row = first + thread() / across;
      const int offset = gpu::smaller(row, tile_.rows - 1) * tile_.left.stride + k;
      __pipeline_memcpy_async(&slice.left[row][k], tile_.left.data + first_k + offset, copy_bytes);
    }
  }

  __device__ __forceinline__ void fetch_weights(int first_k, Slice& slice) const {
    constexpr int across = band_columns / copy_width;
    const int column = thread() % across * copy_width;
    if (first_column_ + column >= tile_.columns) return;  // those sums are never stored
    const gpu::Matrix<const T> weights =
        tile_.weights.from(tile_.weight_row(first_k), tile_.weight_column(first_column_ + column));
    ANI_UNROLL
    for (int first = 0; first < depth; first += block_threads / across) {
      const int k = first + thread() / across;
      __pipeline_memcpy_async(&slice.weights[k][column], weights[k], copy_bytes);
    }
  }

  template <int halves>
  __device__ __forceinline__ void accumulate(const Slice& slice) {
    ANI_UNROLL
    for (int first_k = 0; first_k < depth; first_k += 4) {
      gpu::Quad<T> left[thread_rows];
      ANI_UNROLL
      for (int i = 0; i < thread_rows; ++i) left[i] = gpu::quad_at(&slice.left[row(i)][first_k]);
      ANI_UNROLL
      for (int k = 0; k < 4; ++k) {
        ANI_UNROLL
        for (int half = 0; half < halves; ++half) {
          const gpu::Quad<T> weights = gpu::quad_at(&slice.weights[first_k + k][half * half_band + column_]);
          ANI_UNROLL
          for (int i = 0; i < thread_rows; ++i) gpu::add_scaled(sums_[i][half], left[i].at[k], weights);
        }
      }
    }
  }

  const gpu::TileProduct<T>& tile_;
  int first_column_;
  int warp_row_, row_, column_;  // the first of this warp's and this thread's, within the band
  gpu::Quad<T> sums_[thread_rows][2] = {};
};

// `spread` neighbouring blocks share the bands of one tile and member, and with them its rows in the cache.
template <class T, int tile_rows>
__global__ void __launch_bounds__(block_threads, 3)
    multiply_tiles(const gpu::Product<T> product, int spread) {
  const int block = static_cast<int>(blockIdx.x);
  const int members = product.products_per_tile();
  const auto describe = [&] { return product.for_tile(block / spread / members, block / spread % members); };
  const gpu::TileProduct<T> tile = describe();
  for (int column = block % spread * band_columns; column < tile.columns; column += spread * band_columns) {
    BandProduct<T, tile_rows> band(tile, column);
    band.multiply();
    __syncthreads();  // the next band's first slices take the place of this one's last
    // Described afresh, so that the store's addresses hold no registers during the multiplication.
    product.with_store(describe(), [&](const auto& store) { band.store(store); });
  }
}

}  // namespace ani::cuda
