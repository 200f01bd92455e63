// How the force stage adds one centre's edge gradients to the results.
#pragma once

#include "ani/gpu/chunk.h"
#include "ani/tally.h"

namespace ani::gpu {

// Per-atom sums in fixed point, in kcal/mol and not scaled. Those not requested are null.
template <class T>
struct AtomSums {
  Matrix<FixedPoint<T>> forces, virials, centroid_virials;
};

// Each thread has one. What goes to the centre waits in its registers, to spare atomic additions. The
// neighbours' forces wait in scratch, so that neighbouring threads can add the components of one: those lie
// side by side, and a GPU then serves them in one transaction or two, not three.
template <class T>
class CentreTally {
 public:
  struct alignas(16) Push {
    T force[3];
    int neighbor;
  };

  // `pushes` is scratch, with room for each edge that add_edge() is given.
  ANI_INLINE CentreTally(const AtomSums<T>& sums, int centre, Push* pushes)
      : sums_(sums), centre_(centre), pushes_(pushes) {}

  template <class Team>
  ANI_INLINE void add_edge(const Team& team, int index, const Edge<T>& edge, const Vec3<T>& gradient) {
    pushes_[index] = tally(team, edge, gradient);
  }

  // For a stage that keeps no edges, and so has no room for their pushes.
  template <class Team>
  ANI_INLINE void add_edge_at_once(const Team& team, const Edge<T>& edge, const Vec3<T>& gradient) {
    const Push push = tally(team, edge, gradient);
    if (sums_.forces.data == nullptr) return;
    for (int c = 0; c < 3; ++c) atomic_add(team, sums_.forces[push.neighbor][c], to_fixed(push.force[c]));
  }

  // Only if centroid virials are requested.
  template <class Team>
  ANI_INLINE void add_moment(const Team& team, int neighbor, const Vec3<T>& moment,
                             const Vec3<T>& count_gradient) {
    tally_moment(centre_, neighbor, moment, count_gradient, adder(team, sums_.centroid_virials));
  }

  // The whole team must call this. The centre's virial goes to a column of `virials`, unless that is null.
  template <class Team>
  ANI_INLINE void finish(const Team& team, int edges, const Matrix<double>& virials, int column) const {
    if (sums_.forces.data != nullptr) {
      team.barrier();
      ANI_ROLLED
      for (unsigned item = team.rank(); item < 3U * edges; item += team.size()) {
        const Push& push = pushes_[item / 3];
        atomic_add(team, sums_.forces[push.neighbor][item % 3], to_fixed(push.force[item % 3]));
      }
      ANI_UNROLL
      for (int c = 0; c < 3; ++c) {
        FixedPoint<T> force;
        ANI_UNROLL
        for (int word = 0; word < words; ++word) force.words[word] = team.sum(force_[c].words[word]);
        if (team.rank() == 0) atomic_add(team, sums_.forces[centre_][c], force);
      }
    }
    if (virials.data != nullptr) {
      ANI_UNROLL
      for (int c = 0; c < virial_size; ++c) {
        const T virial = team.sum(virial_[c]);
        if (team.rank() == 0) virials[c][column] = virial;
      }
    }
  }

 private:
  static constexpr int words = FixedPoint<T>::size;

  // All but the neighbour's force, which it returns.
  template <class Team>
  ANI_INLINE Push tally(const Team& team, const Edge<T>& edge, const Vec3<T>& gradient) {
    constexpr int to_centre = 0, to_neighbor = 1;
    Push push{{}, edge.neighbor};
    tally_forces(to_centre, to_neighbor, gradient, [&](int to, int component, T value) {
      if (to == to_centre) {
        const FixedPoint<T> fixed = to_fixed(value);
        ANI_UNROLL
        for (int word = 0; word < words; ++word) force_[component].words[word] += fixed.words[word];
      } else {
        push.force[component] = value;
      }
    });

    const EdgeVirial<T> virial = edge_virial(edge.vector, gradient);
    ANI_UNROLL
    for (int c = 0; c < virial_size; ++c) virial_[c] += virial.component[c];

    if (sums_.virials.data != nullptr)
      tally_atom_virials(centre_, edge.neighbor, virial, adder(team, sums_.virials));
    if (sums_.centroid_virials.data != nullptr) {
      tally_centroid_virials(edge.neighbor, virial, adder(team, sums_.centroid_virials));
    }
    return push;
  }

  template <class Team>
  ANI_INLINE static void atomic_add(const Team& team, FixedPoint<T>& sum, const FixedPoint<T>& term) {
    ANI_UNROLL
    for (int word = 0; word < words; ++word) team.atomic_add(&sum.words[word], term.words[word]);
  }

  template <class Team>
  ANI_INLINE static auto adder(const Team& team, Matrix<FixedPoint<T>> array) {
    return [&team, array](int atom, int c, T value) { atomic_add(team, array[atom][c], to_fixed(value)); };
  }

  const AtomSums<T>& sums_;
  int centre_;
  Push* pushes_;
  FixedPoint<T> force_[3] = {};
  T virial_[virial_size] = {};
};

}  // namespace ani::gpu
