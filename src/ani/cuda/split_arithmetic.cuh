// What both network kernels compute with. A warp works on slabs: 16 rows by one slice of columns.
//
// A lane holds rows lane / 4 and lane / 4 + 8, and the quad of columns from 4 (lane % 4) on. The tensor core
// takes those columns for others (see tensor_core.cuh), and the weights are packed to match. Since it gives a
// lane the same places in its results as in its operands, one layer feeds the next with no shuffle.
#pragma once

#include <cmath>

#include "ani/cuda/split_networks.h"
#include "ani/cuda/tensor_core.cuh"
#include "ani/cuda/warp_team.cuh"
#include "ani/terms.h"

// Arrays stay in registers only if their loops are unrolled. The emulator would compile slowly for nothing.
#ifdef __CUDA_ARCH__
#define ANI_IN_REGISTERS _Pragma("unroll")
#else
#define ANI_IN_REGISTERS
#endif

namespace ani::cuda {

inline constexpr int slab_rows = 16;

// The scales are fixed, since a tile's contents vary from run to run. A split number has 22 bits if its
// scaled size lies between 1/8 and largest_half, and an error of 2^-25 below that.
inline constexpr float value_scale = 16;       // of features and activations
inline constexpr float gradient_scale = 4096;  // of their gradients, in hartree
inline constexpr float largest_half = 65504;

struct Slab {
  gpu::Quad<float> rows[2];
};

struct SplitSlab {
  Halves hi[4], lo[4];
};

__device__ __forceinline__ int lane() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ __forceinline__ int lane_row(int which) { return lane() / 4 + 8 * which; }
__device__ __forceinline__ int lane_column(int slice) { return slice * gpu::slice_width + lane() % 4 * 4; }

// By way of a shuffle, which tells the compiler that a branch on it takes the whole warp.
__device__ __forceinline__ int warp_index() {
  return __shfl_sync(all_lanes, static_cast<int>(threadIdx.x / warp_size), 0);
}

template <class Work>
__device__ __forceinline__ void for_each_place(Work work) {
  ANI_IN_REGISTERS
  for (int place = 0; place < 8; ++place) work(place / 4, place % 4);
}

// Where a lane's two rows lie in the chunk's matrices. A ragged tile lacks some, which read as zeros.
struct Rows {
  int at[2];

  template <class Place>
  __device__ __forceinline__ static Rows of(int count, Place place) {
    const auto row = [&](int which) { return lane_row(which) < count ? place(lane_row(which)) : -1; };
    return {{row(0), row(1)}};
  }

  __device__ bool has(int which) const { return at[which] >= 0; }

  __device__ __forceinline__ Slab load(const gpu::Matrix<float>& matrix, int slice) const {
    Slab slab{};
    ANI_IN_REGISTERS
    for (int which = 0; which < 2; ++which) {
      if (has(which)) slab.rows[which] = gpu::quad_at(matrix[at[which]] + lane_column(slice));
    }
    return slab;
  }

  __device__ __forceinline__ void store(const gpu::Matrix<float>& matrix, int slice, const Slab& slab) const {
    ANI_IN_REGISTERS
    for (int which = 0; which < 2; ++which) {
      if (has(which)) gpu::quad_at(matrix[at[which]] + lane_column(slice)) = slab.rows[which];
    }
  }
};

__device__ __forceinline__ Slab plus_scaled(Slab sums, float factor, const Slab& terms) {
  for_each_place([&](int row, int i) { sums.rows[row].at[i] += factor * terms.rows[row].at[i]; });
  return sums;
}

__device__ __forceinline__ void split_pair(FloatPair values, Halves& hi, Halves& lo) {
  hi = to_halves(values);
  const FloatPair rounded = from_halves(hi);
  lo = to_halves({values.low - rounded.low, values.high - rounded.high});
}

struct LanePatch {
  Patch::Fragment halves[2];
};

__device__ __forceinline__ LanePatch lane_patch(const Patch& patch) {
  return {{patch.fragments[0][lane()], patch.fragments[1][lane()]}};
}

// Tensor cores truncate their sums, so a long chain of them would drift. Each slice starts from zero instead.
__device__ __forceinline__ void add_product(Slab& sums, const SplitSlab& left, const LanePatch& weights) {
  ANI_IN_REGISTERS
  for (int half = 0; half < 2; ++half) {
    const Patch::Fragment& right = weights.halves[half];
    float product[4] = {};
    multiply_add(product, left.lo, right.hi);
    multiply_add(product, left.hi, right.lo);
    multiply_add(product, left.hi, right.hi);
    ANI_IN_REGISTERS
    for (int i = 0; i < 4; ++i) sums.rows[i / 2].at[2 * half + i % 2] += product[i];
  }
}

// What a layer's forward sums start from.
__device__ __forceinline__ Slab biases_of(const SplitLayer& layer, int slice) {
  const gpu::Quad<float> biases = gpu::quad_at(layer.biases + lane_column(slice));
  return {{biases, biases}};
}

// Inlined, the error function's constants would take the last free registers.
__device__ __attribute__((noinline)) inline Sloped<float> gelu_by_call(float input) { return gelu(input); }

// The steps between products. Each returns the next product's operand.
template <Activation activation>
class Units {
 public:
  __device__ explicit Units(double celu_alpha) : celu_alpha_(celu_alpha) {}

  __device__ __forceinline__ SplitSlab split(const Slab& values, float scale) {
    SplitSlab parts;
    ANI_IN_REGISTERS
    for (int i = 0; i < 4; ++i) {
      const float* pair = values.rows[i % 2].at + i / 2 * 2;
      const FloatPair scaled{scale * pair[0], scale * pair[1]};
      largest_ = fmaxf(largest_, fmaxf(fabsf(scaled.low), fabsf(scaled.high)));
      split_pair(scaled, parts.hi[i], parts.lo[i]);
    }
    return parts;
  }

  // Leaves the activation's slopes in place of the sums.
  __device__ __forceinline__ SplitSlab activate(Slab& sums, float unscale) {
    Slab values;
    for_each_place([&](int row, int i) {
      const Sloped<float> unit = unit_at(unscale / value_scale * sums.rows[row].at[i]);
      values.rows[row].at[i] = unit.value;
      sums.rows[row].at[i] = unit.slope;
    });
    return split(values, value_scale);
  }

  // Adds a slice of the last layer to the lane's part of its rows' energies, and starts the backward pass.
  __device__ __forceinline__ SplitSlab read_out(const Slab& sums, const SplitNetwork& network, int slice,
                                                float (&energies)[2]) {
    const gpu::Quad<float> readout = gpu::quad_at(network.readout + lane_column(slice));
    const float unscale = network.layers[split_depth - 1].unscale;
    Slab gradient;
    for_each_place([&](int row, int i) {
      const float input = unscale / value_scale * sums.rows[row].at[i];
      const Sloped<float> unit = network.ends_linearly ? Sloped<float>{input, 1} : unit_at(input);
      energies[row] += readout.at[i] * unit.value;
      gradient.rows[row].at[i] = readout.at[i] * unit.slope;
    });
    return split(gradient, gradient_scale);
  }

  // An infinity would turn into NaN, which a comparison further on may drop. So the host is told.
  __device__ void report_overflow(gpu::Report* report) const {
    if (largest_ > largest_half) WarpTeam(nullptr).atomic_max(&report->overflowed, 1);
  }

 private:
  __device__ __forceinline__ Sloped<float> unit_at(float input) const {
    return activation == Activation::celu ? celu(input, celu_alpha_) : gelu_by_call(input);
  }

  double celu_alpha_;
  float largest_ = 0;
};

// The gradient passes back through the activation.
__device__ __forceinline__ Slab times_slopes(Slab sums, const Slab& slopes) {
  for_each_place([&](int row, int i) { sums.rows[row].at[i] *= slopes.rows[row].at[i]; });
  return sums;
}

// What turns a member's last backward sums into its share of the features' gradient.
__device__ __forceinline__ float share_of(const NetworkPass& pass, int member, const SplitNetwork& network) {
  return static_cast<float>(pass.members.weights[member]) * (network.layers[0].unscale / gradient_scale);
}

// Over the four lanes that share a row.
__device__ __forceinline__ float sum_row(float part) {
  part += __shfl_xor_sync(all_lanes, part, 1);
  return part + __shfl_xor_sync(all_lanes, part, 2);
}

}  // namespace ani::cuda
