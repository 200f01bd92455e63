#include <cpuid.h>
#include <immintrin.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>

#include "ani/cpu/matrix_unit.h"

#define ANI_AMX __attribute__((target("amx-tile,amx-bf16")))

namespace ani::cpu {
namespace {

// The operand of LDTILECFG: eight tiles of 16 rows of 64 bytes.
struct alignas(cache_line) TileShapes {
  std::uint8_t palette = 1;
  std::array<std::uint8_t, 15> reserved{};
  std::array<std::uint16_t, 16> row_bytes{64, 64, 64, 64, 64, 64, 64, 64};
  std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};

// Tiles 0 to 3 are the quarters of the sums, 4 and 5 halves of the rows, and 6 and 7 halves of the outputs.
class Amx : public MatrixUnit {
 public:
  ANI_AMX void open() const override {
    static constexpr TileShapes shapes;
    _tile_loadconfig(&shapes);
  }

  ANI_AMX void close() const override { _tile_release(); }

  // Each of the three products keeps one operand of the last, and loads the other as its tiles fall free.
  ANI_AMX void add_product(const SplitSquare& activations, const SplitSquare& weights) const override {
    constexpr int stride = sizeof(weights.high[0]);
    _tile_loadd(6, weights.low[0], stride);
    _tile_stream_loadd(4, activations.high[0], stride);
    _tile_dpbf16ps(0, 4, 6);
    _tile_stream_loadd(5, activations.high[half_side], stride);
    _tile_dpbf16ps(2, 5, 6);
    _tile_loadd(7, weights.low[half_side], stride);
    _tile_dpbf16ps(1, 4, 7);
    _tile_dpbf16ps(3, 5, 7);

    _tile_loadd(6, weights.high[0], stride);
    _tile_dpbf16ps(0, 4, 6);
    _tile_dpbf16ps(2, 5, 6);
    _tile_loadd(7, weights.high[half_side], stride);
    _tile_dpbf16ps(1, 4, 7);
    _tile_dpbf16ps(3, 5, 7);

    _tile_stream_loadd(4, activations.low[0], stride);
    _tile_dpbf16ps(0, 4, 6);
    _tile_dpbf16ps(1, 4, 7);
    _tile_stream_loadd(5, activations.low[half_side], stride);
    _tile_dpbf16ps(2, 5, 6);
    _tile_dpbf16ps(3, 5, 7);
  }

  ANI_AMX void take_sums(Square& sums) const override {
    constexpr int stride = sizeof(sums.rows[0]);
    _tile_stored(0, &sums.rows[0][0], stride);
    _tile_zero(0);
    _tile_stored(2, &sums.rows[half_side][0], stride);
    _tile_zero(2);
    _tile_stored(1, &sums.rows[0][half_side], stride);
    _tile_zero(1);
    _tile_stored(3, &sums.rows[half_side][half_side], stride);
    _tile_zero(3);
  }
};

bool is_permitted() {
  // Linux's ARCH_REQ_XCOMP_PERM and XFEATURE_XTILEDATA, which the headers of older systems lack.
  constexpr int request_permission = 0x1023, tile_data = 18;
  constexpr unsigned bf16_and_tiles = 1U << 22 | 1U << 24;
  unsigned a = 0, b = 0, c = 0, features = 0;
  return __get_cpuid_count(7, 0, &a, &b, &c, &features) != 0 &&
         (features & bf16_and_tiles) == bf16_and_tiles &&
         syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}

}  // namespace

const MatrixUnit* find_amx() {
  static const Amx amx;
  static const bool is_usable = is_permitted();
  return is_usable ? &amx : nullptr;
}

}  // namespace ani::cpu
