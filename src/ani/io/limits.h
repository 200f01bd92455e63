// Bounds far above any real model, so that a damaged file is refused before it costs time or memory.
#pragma once

#include <cstdint>

namespace ani::io::limits {

constexpr std::uint64_t model_bytes = 1 << 30;
constexpr std::uint64_t header_bytes = 1 << 22;
constexpr std::uint64_t text_bytes = 1 << 20;  // also after decompression
constexpr int nesting = 8;
constexpr int members = 256;
constexpr int layers = 32;
constexpr int layer_width = 1 << 14;
constexpr int shifts = 256;  // also sections
constexpr int features = 1 << 20;
constexpr double cutoff = 100;  // angstrom

}  // namespace ani::io::limits
