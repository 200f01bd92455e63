// Makes the tensor cores' copy of a model: the host lays it out, and the card splits the plain path's
// weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "ani/cuda/split_arithmetic.cuh"

namespace ani::cuda {

// The power of two that brings the largest weight into [2^13, 2^14).
inline float weight_scale(const std::vector<float>& weights) {
  float largest = 0;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  int exponent = 0;
  std::frexp(largest, &exponent);
  return std::ldexp(1.0F, 14 - std::max(exponent, -40));
}

// All but its address. Throws PathUnsuited if the kernels cannot hold the network.
inline SplitNetwork lay_out_network(const Network& network, int feature_slices) {
  constexpr int most_slices[split_depth] = {most_first_slices, most_second_slices, most_third_slices};
  SplitNetwork split{};
  split.ends_linearly = network.size() == split_depth;
  bool fits = split.ends_linearly || network.size() == split_depth + 1;
  for (int index = 0; fits && index < split_depth; ++index) {
    fits = network[index].outputs <= most_slices[index] * gpu::slice_width;
  }
  if (!fits)
    throw PathUnsuited("it needs networks of two or three hidden layers, no wider than 256, 192 and 160");

  for (int index = 0, inputs = feature_slices; index < split_depth; ++index) {
    const float scale = weight_scale(network[index].weights);
    SplitLayer& layer = split.layers[index];
    layer.unscale = 1 / scale;
    layer.slices = 2 * gpu::divide_up(network[index].outputs, 2 * gpu::slice_width);
    layer.forward = split.patch_count;
    layer.backward = layer.forward + inputs * layer.slices;
    split.patch_count = layer.backward + inputs * layer.slices;
    inputs = layer.slices;
    if (&network[index] == &network.back()) break;  // the readout's bias is among the energy's offsets
    std::transform(network[index].biases.begin(), network[index].biases.end(), layer.biases,
                   [&](float bias) { return value_scale * scale * bias; });
  }
  if (split.ends_linearly) {
    split.readout[0] = 1;
  } else {
    std::copy(network.back().weights.begin(), network.back().weights.end(), split.readout);
  }
  return split;
}

// weight(k, n) is the patch's entry for the left operand's column k and the product's column n.
template <class Weight>
__device__ __forceinline__ void write_patch(Patch& patch, Weight weight) {
  const int k = lane_column(0), g = lane_row(0);
  for (int half = 0; half < 2; ++half) {
    const int n = g / 2 * 4 + 2 * half + g % 2;
    Patch::Fragment fragment;
    for (int i = 0; i < 2; ++i) {
      split_pair({weight(k + 2 * i, n), weight(k + 2 * i + 1, n)}, fragment.hi[i], fragment.lo[i]);
    }
    patch.fragments[half][lane()] = fragment;
  }
}

// A block per network and layer, and a warp per patch.
static __global__ void split_weights(const SplitNetworks::Source source, const SplitNetwork* networks) {
  const int elements = source.layout.elements;
  const int index = static_cast<int>(blockIdx.x) / split_depth,
            depth = static_cast<int>(blockIdx.x) % split_depth;
  const SplitNetwork& network = networks[index];
  const SplitLayer& layer = network.layers[depth];

  const bool is_readout = network.ends_linearly && depth == split_depth - 1;
  const gpu::PackedLayer shape =
      source.layers[(is_readout ? depth - 1 : depth) * elements + index % elements];
  const int inputs = is_readout ? shape.outputs : shape.inputs, outputs = is_readout ? 1 : shape.outputs;
  const gpu::Matrix<const float> members{source.weights + (is_readout ? shape.readout : shape.backward),
                                         inputs};
  const gpu::Matrix<const float> weights = members.from(index / elements * outputs, 0);
  const float scale = std::ldexp(1.0F, -std::ilogb(layer.unscale));  // exact, which a division need not be

  for (int patch = warp_index(); patch < layer.backward - layer.forward; patch += block_warps) {
    const int first_input = patch / layer.slices * gpu::slice_width;
    const int first_output = patch % layer.slices * gpu::slice_width;
    const auto weight = [&](int input, int output) {
      const bool exists = first_input + input < inputs && first_output + output < outputs;
      return exists ? scale * weights[first_output + output][first_input + input] : 0.0F;
    };
    write_patch(network.patches[layer.forward + patch], weight);
    write_patch(network.patches[layer.backward + patch],
                [&](int output, int input) { return weight(input, output); });
  }
}

}  // namespace ani::cuda
