// The stages' team (see gpu/team.h) as one warp, and the kernels that run a stage on warps.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "ani/gpu/team.h"

namespace ani::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;
inline constexpr int block_threads = 128;
inline constexpr int block_warps = block_threads / warp_size;
inline constexpr int shared_memory_limit = 48 << 10;  // bytes that any card gives a block unasked

extern __shared__ __align__(16) char shared_memory[];

class WarpTeam {
 public:
  __device__ explicit WarpTeam(char* scratch) : scratch_(scratch) {}

  __device__ int rank() const { return static_cast<int>(threadIdx.x % warp_size); }
  __device__ int size() const { return warp_size; }
  __device__ void barrier() const { __syncwarp(); }
  __device__ char* scratch() const { return scratch_; }

  template <class V>
  __device__ V sum(V value) const {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
  }

  __device__ gpu::Word bit_or(gpu::Word bits) const {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      bits |= __shfl_xor_sync(all_lanes, bits, distance);
    }
    return bits;
  }

  __device__ gpu::Prefix scan(bool flag) const {
    const unsigned flags = __ballot_sync(all_lanes, flag);
    return {__popc(flags & ((1U << rank()) - 1)), __popc(flags)};
  }

  __device__ gpu::Prefix scan(int value) const {
    int inclusive = value;
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const int lower = __shfl_up_sync(all_lanes, inclusive, distance);
      if (rank() >= distance) inclusive += lower;
    }
    return {inclusive - value, __shfl_sync(all_lanes, inclusive, warp_size - 1)};
  }

  __device__ gpu::Word atomic_add(gpu::Word* at, gpu::Word value) const { return atomicAdd(wide(at), value); }
  __device__ void atomic_or(gpu::Word* at, gpu::Word value) const { atomicOr(wide(at), value); }
  __device__ void atomic_max(gpu::Word* at, gpu::Word value) const { atomicMax(wide(at), value); }

 private:
  __device__ static unsigned long long* wide(gpu::Word* at) {
    return reinterpret_cast<unsigned long long*>(at);
  }

  char* scratch_;
};

// Room for `resident_blocks` on a multiprocessor bounds the registers of a thread.
template <class Stage, int resident_blocks>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    run_stage(const Stage stage, int count, int scratch_bytes) {
  const int warp = static_cast<int>(threadIdx.x / warp_size);
  const int index = static_cast<int>(blockIdx.x) * block_warps + warp;
  if (index < count) stage(WarpTeam(shared_memory + warp * scratch_bytes), index);
}

// For matter so dense that a centre's edges outgrow shared memory. Each warp takes many indices, so that the
// scratch stays small.
template <class Stage>
__global__ void __launch_bounds__(block_threads, 1)
    run_stage_off_chip(const Stage stage, int count, int scratch_bytes, char* scratch) {
  const int warp = static_cast<int>(blockIdx.x * block_warps + threadIdx.x / warp_size);
  const WarpTeam team(scratch + static_cast<std::size_t>(warp) * scratch_bytes);
  for (int index = warp; index < count; index += static_cast<int>(gridDim.x) * block_warps) {
    stage(team, index);
    team.barrier();
  }
}

}  // namespace ani::cuda
