#pragma once

#include <cstddef>

namespace ani::gpu {

// Bounds on an engine's memory. No result depends on them.
struct MemoryLimits {
  // For a chunk of centres. Large chunks keep a GPU full; a host back end wants one that fits its cache.
  std::size_t chunk_bytes = std::size_t{2} << 30;
  // Of pinned memory, for uploading a host's neighbor list.
  std::size_t list_piece_bytes = std::size_t{256} << 20;
};

}  // namespace ani::gpu
