// The networks on tensor cores, in one kernel for all layers, forward and backward.
//
// Tensor cores multiply fp16 numbers, so each fp32 operand is scaled by a power of two and split into two:
// hi, which is its rounding, and lo, the rounding of the rest. Three products then have fp32's accuracy.
#pragma once

#include "ani/cuda/card.h"
#include "ani/gpu/chunk.h"

namespace ani::cuda {

inline constexpr int split_depth = 3;  // hidden layers
// The widest layers, in slices, that fit a thread's registers. They are those of ANI-2x's hydrogen.
inline constexpr int most_first_slices = 16, most_second_slices = 12, most_third_slices = 10;

// The weights between a slice of inputs and a slice of outputs, as the lanes of a warp load them.
struct Patch {
  struct alignas(16) Fragment {
    unsigned hi[2], lo[2];
  };
  Fragment fragments[2][32];  // [half of the product's columns][lane]
};

// A panel is the patches between one slice of a layer's inputs and all its outputs. The forward pass adds a
// panel's products to all the outputs, and the backward pass gets that slice of the gradient from it.
struct alignas(16) SplitLayer {
  float biases[most_first_slices * gpu::slice_width];  // at the scale of the forward sums
  float unscale;                                       // undoes the weights' scale
  int slices;                                          // of its outputs: an even number
  int forward, backward;                               // where its panels start among the network's patches
};

// One member's network for one element. An element's members have their patches one after another.
struct SplitNetwork {
  SplitLayer layers[split_depth];
  float readout[most_third_slices * gpu::slice_width];
  Patch* patches;
  int patch_count;
  bool ends_linearly;  // it has two hidden layers, and its readout stands in for the third
};

struct NetworkPass {
  const SplitNetwork* networks;  // [member][element]
  gpu::Members members;
  double celu_alpha;
  FeatureLayout layout;
  gpu::Tiling tiling;
  gpu::Matrix<float> features;
  gpu::Matrix<float> gradients;  // by the features, and weighted; or null
  gpu::Matrix<float> energies;   // [row][member]
  gpu::Report* report;
};

// A model's split weights on a card, and the launches that use them.
class SplitNetworks {
 public:
  // The plain path's model in device memory.
  struct Source {
    FeatureLayout layout;
    const float* weights;
    const gpu::PackedLayer* layers;
  };

  // Throws PathUnsuited, with the reason alone, if the card or the model does not suit the kernels.
  SplitNetworks(Card& card, const Model& model, const Source& source);

  const SplitNetwork* networks() const { return networks_.data(); }

  // These give the rows of their kernel's tiles, or throw likewise.
  int prepare_tall();
  int prepare_short();

  void run_tall(const NetworkPass& pass);
  // The tiling is not sorted, and `gradients` is [row][member][the blocks of the row's element].
  void run_short(const NetworkPass& pass);

 private:
  Card& card_;
  Activation activation_;
  int feature_slices_;
  int first_slices_ = 0;  // of the widest element
  int tall_warps_ = 0, tall_buffers_ = 0;
  gpu::Buffer<Patch, Card> patches_{card_};
  gpu::Buffer<SplitNetwork, Card> networks_{card_};
};

}  // namespace ani::cuda
