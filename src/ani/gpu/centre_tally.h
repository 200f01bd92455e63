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

// Each thread has one. What goes to the centre waits in its registers, to spare atomic additions.
template <class T>
class CentreTally {
 public:
  ANI_INLINE CentreTally(const AtomSums<T>& sums, int centre) : sums_(sums), centre_(centre) {}

  template <class Team>
  ANI_INLINE void add_edge(const Team& team, const Edge<T>& edge, const Vec3<T>& gradient) {
    if (sums_.forces.data != nullptr) {
      tally_forces(centre_, edge.neighbor, gradient, [&](int atom, int component, T value) {
        if (atom == centre_) {
          const FixedPoint<T> fixed = to_fixed(value);
          ANI_UNROLL
          for (int word = 0; word < words; ++word) force_[component].words[word] += fixed.words[word];
        } else {
          atomic_add(team, sums_.forces[atom][component], to_fixed(value));
        }
      });
    }
    const EdgeVirial<T> virial = edge_virial(edge.vector, gradient);
    ANI_UNROLL
    for (int c = 0; c < virial_size; ++c) virial_[c] += virial.component[c];

    if (sums_.virials.data != nullptr)
      tally_atom_virials(centre_, edge.neighbor, virial, adder(team, sums_.virials));
    if (sums_.centroid_virials.data != nullptr) {
      tally_centroid_virials(edge.neighbor, virial, adder(team, sums_.centroid_virials));
    }
  }

  // Only if centroid virials are requested.
  template <class Team>
  ANI_INLINE void add_moment(const Team& team, int neighbor, const Vec3<T>& moment, const Vec3<T>& count_gradient) {
    tally_moment(centre_, neighbor, moment, count_gradient, adder(team, sums_.centroid_virials));
  }

  // The whole team must call this. The centre's virial goes to a column of `virials`, unless that is null.
  template <class Team>
  ANI_INLINE void finish(const Team& team, const Matrix<double>& virials, int column) const {
    if (sums_.forces.data != nullptr) {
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
  FixedPoint<T> force_[3] = {};
  T virial_[virial_size] = {};
};

}  // namespace ani::gpu
