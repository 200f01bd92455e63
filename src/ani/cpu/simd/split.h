// From fp32 numbers to the bf16 parts that a matrix unit multiplies.
#pragma once

#include <cstdint>

#include "ani/cpu/matrix_unit.h"
#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

// The same lanes of a square's two halves.
using Halves = Pack<float, 2>;

ANI_INLINE Halves load_halves(const float* row) { return join(load(row), load(row + half_side)); }

constexpr int squares_for(int count) { return (count + square_side - 1) / square_side; }

// A bf16 is the upper half of a float, so rounding to one is an integer addition.
ANI_INLINE void store_split(const Halves& values, SplitSquare& square, int row, int column) {
  const Tag<std::uint32_t> tag;
  const auto upper = hn::Set(tag, 0xffff0000U);
  const auto rounded = [&](const Pack<float>& value) ANI_LAMBDA {
    return hn::Add(hn::BitCast(tag, value.raw[0]), hn::Set(tag, 0x8000U));
  };
  const auto store_part = [&](const Halves& part, std::uint32_t* words) ANI_LAMBDA {
    hn::Store(hn::OrAnd(hn::ShiftRight<16>(rounded(part[0])), rounded(part[1]), upper), tag, words + column);
  };
  const Halves high = each<float, 2>(
      [&](int n) ANI_LAMBDA { return hn::BitCast(Tag<float>(), hn::And(rounded(values[n]), upper)); });
  store_part(values, square.high[row]);
  store_part(values - high, square.low[row]);
}

}  // namespace ani::cpu::HWY_NAMESPACE
