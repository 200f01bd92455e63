#pragma once

#include "ani/gpu/team.h"

namespace ani::gpu {

// Two stages in one launch, for a system so small that launches bound its step. The second may read only what
// its own team wrote in the first.
template <class First, class Second>
struct InTurn {
  static constexpr const char* name = Second::name;

  First first;
  Second second;

  int scratch_bytes() const { return larger(first.scratch_bytes(), second.scratch_bytes()); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    first(team, index);
    team.barrier();
    second(team, index);
  }
};

template <class First, class Second>
InTurn<First, Second> in_turn(const First& first, const Second& second) {
  return {first, second};
}

}  // namespace ani::gpu
