// What runs once all chunks are done.
#pragma once

#include "ani/gpu/team.h"
#include "ani/tally.h"

namespace ani::gpu {

// A team per quantity and group of centres. The host adds up the groups, so no total depends on the chunks.
struct TotalStage {
  static constexpr int group_size = 1024;

  int centre_count, quantities;
  Matrix<double> terms;  // [quantity][centre]
  double* subtotals;     // [quantity][group]

  ANI_INLINE int groups() const { return divide_up(centre_count, group_size); }
  ANI_INLINE int teams() const { return quantities * groups(); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const double* quantity = terms[index / groups()];
    const int first = index % groups() * group_size;
    const int end = smaller(first + group_size, centre_count);
    double sum = 0;
    for (int centre = first + team.rank(); centre < end; centre += team.size()) sum += quantity[centre];
    sum = team.sum(sum);
    if (team.rank() == 0) subtotals[index] = sum;
  }
};

// A team per group of atoms: turns fixed-point sums into one of the caller's arrays.
template <class T>
struct ConversionStage {
  static constexpr int group_size = 64;

  int atom_count;
  double scale;
  Matrix<FixedPoint<T>> sums;
  Strided<double> results;

  ANI_INLINE int teams() const { return divide_up(atom_count, group_size); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int group) const {
    const int first = group * group_size;
    const int items = smaller(group_size, atom_count - first) * sums.stride;
    for (int item = team.rank(); item < items; item += team.size()) {
      results(first + item / sums.stride, item % sums.stride) = scale * from_fixed(sums[first][item]);
    }
  }
};

// All of these side by side, in one launch.
template <class T>
struct ResultStage {
  static constexpr const char* name = "results";

  TotalStage totals;
  ConversionStage<T> conversions[3];  // of the forces and both per-atom virials

  int scratch_bytes() const { return 0; }
  int teams() const {
    return totals.teams() + conversions[0].teams() + conversions[1].teams() + conversions[2].teams();
  }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    if (index < totals.teams()) return totals(team, index);
    index -= totals.teams();
    ANI_UNROLL
    for (int array = 0; array < 3; ++array) {
      if (index < conversions[array].teams()) return conversions[array](team, index);
      index -= conversions[array].teams();
    }
  }
};

}  // namespace ani::gpu
