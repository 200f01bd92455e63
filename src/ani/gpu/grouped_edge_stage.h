#pragma once

#include "ani/gpu/edge_stage.h"

namespace ani::gpu {

// The edge stage with a team per group of centres, for a large system. Kokkos stores a GPU's list by columns,
// so one centre's entries lie far apart and neighbouring centres' lie together. The team reads its group's
// rows with neighbouring threads on neighbouring centres, and then takes the centres in turn.
template <class T>
struct GroupedEdgeStage {
  static constexpr const char* name = EdgeStage<T>::name;
  static constexpr int group_size = 8;    // their entries fill one 32-byte sector of memory
  static constexpr int most_slots = 192;  // a liquid's list has about 150; any more are read in place
  static constexpr int row_stride = most_slots + 4;  // keeps the rows in different banks

  EdgeStage<T> single;
  int centre_count;

  struct Scratch {
    typename EdgeStage<T>::Scratch single;
    int* rows;
  };

  template <class Space>
  ANI_INLINE Scratch lay_out(Space& space) const {
    return {single.lay_out(space), space.template take<int>(group_size * row_stride)};
  }
  int scratch_bytes() const { return measure_scratch(*this); }
  int teams() const { return divide_up(centre_count, group_size); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int group) const {
    const Scratch scratch = cut_scratch(*this, team);
    const Matrix<int> rows{scratch.rows, row_stride};
    const NeighborList& list = single.atoms.list;
    const int first = group * group_size, count = smaller(group_size, centre_count - first);

    const int across = smaller(team.size(), group_size), down = team.size() / across;
    for (int centre = team.rank() % across; centre < count; centre += across) {
      const int atom = single.atom_of(first + centre);
      const int slots = smaller(list.counts[atom], most_slots);
      for (int slot = team.rank() / across; slot < slots; slot += down)
        rows[centre][slot] = list.neighbor(atom, slot);
    }
    for (int centre = 0; centre < count; ++centre) {
      team.barrier();
      single.find_edges(team, first + centre, scratch.single, [&](int atom, int slot) {
        return slot < most_slots ? rows[centre][slot] : list.neighbor(atom, slot);
      });
    }
  }
};

}  // namespace ani::gpu
