#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <string>
#include <type_traits>

#include "ani/cuda/card.h"
#include "ani/cuda/product_kernel.cuh"
#include "ani/cuda/warp_team.cuh"
#include "ani/gpu/staged_engine.h"
#include "ani/startup_check.h"

namespace ani::cuda {

// CUDA's back end for the stages (see gpu/backend.h), with kernels in precision T.
template <class T>
class Backend : public Card {
 public:
  explicit Backend(const Options& options)
      : Card(options, reinterpret_cast<const void*>(&multiply_tiles<T, short_tile_rows>)) {}

  // A tall tile of doubles would outgrow both registers and shared memory.
  static constexpr bool has_tall_tiles = std::is_same_v<T, float>;
  int tall_tiles_from = 0;

  // The most with which the force stage keeps everything in registers.
  static constexpr int resident_blocks = std::is_same_v<T, float> ? 6 : 3;

  template <class>
  int tile_rows(int centres) const {
    return has_tall_tiles && centres >= tall_tiles_from ? tall_tile_rows : short_tile_rows;
  }

  template <class Stage, int resident = resident_blocks>
  void launch(const Stage& stage, int count) {
    const int scratch_bytes = stage.scratch_bytes();
    const int blocks = gpu::divide_up(count, block_warps);
    if (scratch_bytes <= shared_memory_limit / block_warps) {
      start(Stage::name, run_stage<Stage, resident>, {blocks, block_threads, block_warps * scratch_bytes},
            stage, count, scratch_bytes);
    } else {
      const int few = std::min(blocks, off_chip_blocks);
      char* scratch = off_chip_.reserve(static_cast<std::size_t>(few) * block_warps * scratch_bytes);
      start(Stage::name, run_stage_off_chip<Stage>, {few, block_threads, 0}, stage, count, scratch_bytes,
            scratch);
    }
  }

  void multiply(const gpu::Product<T>& product) {
    // The host does not know how many bands of features a tile has. A small system gets a block for each that
    // it could have; in a large one, most of those would start only to find nothing to do.
    const int bands = gpu::divide_up(product.max_columns, band_columns);
    if constexpr (has_tall_tiles) {
      if (product.tiling.tile_rows == tall_tile_rows)
        return multiply<tall_tile_rows>(product, std::min(bands, 4));
    }
    multiply<short_tile_rows>(product, product.tiling.tile_count < 64 ? bands : std::min(bands, 4));
  }

 private:
  static constexpr int off_chip_blocks = 1024;

  template <int rows>
  void multiply(const gpu::Product<T>& product, int spread) {
    const int blocks = product.tiling.tile_count * product.products_per_tile() * spread;
    const char* pass = product.pass == gpu::Pass::forward ? "forward " : "backward ";
    start(pass + std::to_string(product.layer + 1), multiply_tiles<T, rows>,
          {blocks, block_threads, BandProduct<T, rows>::shared_bytes}, product, spread);
  }

  gpu::Buffer<char, Card> off_chip_{*this};
};

// The check's few atoms would only ever meet short tiles, so it is run on each height.
template <class T>
void check_plain_path(gpu::StagedEngine<T, Backend<T>>& engine, const Potential& potential,
                      const Options& options) {
  const Precision precision = std::is_same_v<T, float> ? Precision::float32 : Precision::float64;
  const auto check_with = [&](int tall_tiles_from) {
    engine.backend().tall_tiles_from = tall_tiles_from;
    if (options.startup_check) check_against_reference(engine, potential, precision);
  };
  if (Backend<T>::has_tall_tiles) check_with(0);
  check_with(options.tall_tiles_from);
}

}  // namespace ani::cuda
