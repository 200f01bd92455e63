#include "ani/cuda/split_networks.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "ani/cuda/short_networks.cuh"
#include "ani/cuda/split_weights.cuh"
#include "ani/cuda/tall_networks.cuh"

namespace ani::cuda {
namespace {

constexpr const char* too_many_features = "the model has more features than the card's shared memory holds";

auto tall_kernel(Activation activation) {
  return activation == Activation::celu ? run_tall_networks<Activation::celu>
                                        : run_tall_networks<Activation::gelu>;
}

auto short_kernel(Activation activation) {
  return activation == Activation::celu ? run_short_networks<Activation::celu>
                                        : run_short_networks<Activation::gelu>;
}

int short_shared_bytes(int feature_slices) {
  gpu::ScratchMeter meter;
  ShortScratch::lay_out(meter, feature_slices);
  return meter.bytes;
}

}  // namespace

SplitNetworks::SplitNetworks(Card& card, const Model& model, const Source& source)
    : card_(card), activation_(model.activation), feature_slices_(source.layout.size() / gpu::slice_width) {
  if (card.architecture(reinterpret_cast<const void*>(split_weights)) < 80) {
    throw PathUnsuited("it needs a card of compute capability 8.0 or later, and a build for one");
  }
  std::vector<SplitNetwork> networks;
  std::size_t patches = 0;
  for (const Member& member : model.members) {
    for (const Network& network : member) {
      networks.push_back(lay_out_network(network, feature_slices_));
      patches += networks.back().patch_count;
      first_slices_ = std::max(first_slices_, networks.back().layers[0].slices);
    }
  }
  Patch* next = patches_.reserve(patches);
  for (int element = 0; element < model.element_count(); ++element) {
    for (std::size_t index = element; index < networks.size(); index += model.element_count()) {
      networks[index].patches = next;
      next += networks[index].patch_count;
    }
  }
  const Grid grid{split_depth * static_cast<int>(networks.size()), block_threads, 0};
  card.start("split weights", split_weights, grid, source, networks_.upload_now(networks));
  card.wait();
}

// An H100 has room for the first shape, an A100 for the second, and their smaller kin for the last.
int SplitNetworks::prepare_tall() {
  for (const auto& [warps, buffers] : {std::array{8, 3}, {8, 2}, {4, 3}, {4, 2}}) {
    if (TallShape{warps, buffers, first_slices_}.shared_bytes(feature_slices_) > card_.most_shared_bytes())
      continue;
    card_.allow_all_shared_memory(reinterpret_cast<const void*>(tall_kernel(activation_)));
    tall_warps_ = warps;
    tall_buffers_ = buffers;
    return warps * slab_rows;
  }
  throw PathUnsuited(too_many_features);
}

int SplitNetworks::prepare_short() {
  if (short_shared_bytes(feature_slices_) > card_.most_shared_bytes()) throw PathUnsuited(too_many_features);
  card_.allow_all_shared_memory(reinterpret_cast<const void*>(short_kernel(activation_)));
  return slab_rows;
}

void SplitNetworks::run_tall(const NetworkPass& pass) {
  const TallShape shape{tall_warps_, tall_buffers_, first_slices_};
  const Grid grid{pass.tiling.tile_count, shape.warps * warp_size, shape.shared_bytes(feature_slices_)};
  card_.start("networks", tall_kernel(activation_), grid, pass, shape);
}

void SplitNetworks::run_short(const NetworkPass& pass) {
  const Grid grid{pass.tiling.tile_count * pass.members.count, short_warps * warp_size,
                  short_shared_bytes(feature_slices_)};
  card_.start("networks", short_kernel(activation_), grid, pass);
}

}  // namespace ani::cuda
