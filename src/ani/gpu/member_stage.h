#pragma once

#include "ani/gpu/chunk.h"

namespace ani::gpu {

// A team per centre: where members ran side by side, adds their gradients to the first's, in their order.
template <class T>
struct MemberStage {
  static constexpr const char* name = "members";

  FeatureLayout layout;
  Chunk<T> chunk;
  int member_count;

  int scratch_bytes() const { return 0; }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const Centre centre = chunk.centres[index];
    if (centre.element == no_element) return;
    const int row = chunk.tiling.row_of(centre);
    const Matrix<T> members{chunk.gradients[row], layout.size()};
    const int size = BlockSet(layout, chunk.tiling.gradient_shells(centre, row)).size();
    for (int feature = 4 * team.rank(); feature < size; feature += 4 * team.size()) {
      Quad<T> sum{};
      for (int member = 0; member < member_count; ++member)
        add_scaled(sum, T(1), quad_at(members[member] + feature));
      quad_at(members[0] + feature) = sum;
    }
  }
};

}  // namespace ani::gpu
