// The pairs among n edges, in rounds: round k pairs each edge with the one k + 1 places on, in a ring.
// The first n (n - 1) / 2 of these are all the pairs, once each.
#pragma once

#include "ani/portable.h"

namespace ani::gpu {

ANI_INLINE int pair_count(int n) { return n * (n - 1) / 2; }

struct RingPlace {
  int edge, round;
};

// Unsigned division is the cheaper.
ANI_INLINE RingPlace ring_place(unsigned pair, unsigned n) {
  return {static_cast<int>(pair % n), static_cast<int>(pair / n)};
}

ANI_INLINE int ring_after(int edge, int round, int n) {
  return edge + round + 1 < n ? edge + round + 1 : edge + round + 1 - n;
}

ANI_INLINE int ring_before(int edge, int round, int n) {
  return edge - round - 1 >= 0 ? edge - round - 1 : edge - round - 1 + n;
}

}  // namespace ani::gpu
