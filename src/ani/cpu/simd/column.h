// The feature stages work in short loops that hand tables of packs to one another through the first cache.
// One long formula would be bound by its latency, or spill its registers.
#pragma once

#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

// A loop may take this many packs at once, and so run past the last: what it makes there means nothing.
inline constexpr int most_overlap = 4;

// How many packs of edges or triples go through the loops together.
inline constexpr int column_size = sizeof(Pack<float>) < 64 ? 24 : 12;
static_assert(column_size % most_overlap == 0);

template <class Real>
using Column = Pack<Real>[column_size];

// The same pack of N columns.
template <int N, class Real>
ANI_INLINE Pack<Real, N> across(const Column<Real>* columns, std::ptrdiff_t index) {
  return each<Real, N>([&](int n) ANI_LAMBDA { return columns[n][index]; });
}

}  // namespace ani::cpu::HWY_NAMESPACE
