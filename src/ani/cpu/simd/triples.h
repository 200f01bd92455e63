// A batch's pairs of edges, a column at a time, and the way back from them to the edges.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/batches.h"

namespace ani::cpu::HWY_NAMESPACE {

// The energy's slopes along each triple's cosine, mean_r and weight. The first two lack the factor `weight`.
template <class Real>
struct TripleSlopes {
  Column<Real> by_cosine, by_mean_r, by_weight;
};

template <class Real>
struct EdgeSlopes {
  Pack<Real> by_distance;
  Vec3<Pack<Real>> by_direction;
};

template <class Real>
class Triples {
 public:
  // Of edges j and k: the angle between them, their mean length, and fc_j * fc_k.
  Angle<Column<Real>> theta;
  Column<Real> mean_r, weight;
  int size = 0;

  // With one run, each edge is paired with those before it. With two, the second's with all of the first.
  ANI_INLINE explicit Triples(const Batch<Real>& batch)
      : batch_(batch), next_{batch.lengths[1] == 0 ? 1 : batch.lengths[0], 0} {}

  // Fills the columns anew. Returns false after the last.
  HWY_NOINLINE bool next() {
    const Batch<Real> batch = batch_;
    int j = next_.j, k = next_.k, count = 0;
    for (; count < column_size && j < batch.size(); ++count) {
      pairs_[count] = {j, k};
      const Angle<P> angle = damped_angle(dot(batch.direction(j), batch.direction(k)));
      theta.cos[count] = angle.cos;
      theta.sin[count] = angle.sin;
      mean_r[count] = P(0.5) * (batch.r[j] + batch.r[k]);
      weight[count] = batch.fc.value[j] * batch.fc.value[k];
      if (++k == std::min(j, batch.lengths[0])) ++j, k = 0;
    }
    next_ = {j, k};
    size = count;
    return count > 0;
  }

  HWY_NOINLINE void pass_to_edges(const TripleSlopes<Real>& slopes, EdgeSlopes<Real>* edges) const {
    const Batch<Real> batch = batch_;
    for (int index = 0, count = size; index < count; ++index) {
      const P by_cosine = weight[index] * slopes.by_cosine[index];
      const P by_r = P(0.5) * weight[index] * slopes.by_mean_r[index];
      const P by_weight = slopes.by_weight[index];
      const auto pass = [&](std::ptrdiff_t edge, std::ptrdiff_t other) ANI_LAMBDA {
        edges[edge].by_direction += by_cosine * batch.direction(other);
        edges[edge].by_distance += by_r + by_weight * batch.fc.value[other] * batch.fc.slope[edge];
      };
      const auto [j, k] = pairs_[index];
      pass(j, k);
      pass(k, j);
    }
  }

 private:
  using P = Pack<Real>;

  struct Pair {
    int j, k;
  };

  const Batch<Real>& batch_;
  Pair next_, pairs_[column_size];
};

}  // namespace ani::cpu::HWY_NAMESPACE
