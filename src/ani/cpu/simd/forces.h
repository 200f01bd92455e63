// From a centre's edge slopes to forces and virials.
#pragma once

#include <algorithm>
#include <array>

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/tally.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class ForceStage {
 public:
  // Room for one centre's slopes, with by_direction zero.
  ANI_INLINE EdgeSlopes<Real> slopes_for(const Edges<Real>& edges) {
    const int size = edges.count + 2 * lanes<Real>;
    const Matrix<Real> rows = shape_as_matrix(slopes_memory_, 4, size);
    const EdgeSlopes<Real> slopes{rows[0], {rows[1], rows[2], rows[3]}};
    for (int edge = 0; edge < edges.count; edge += lanes<Real>)
      slopes.by_direction.store_at(edge, Vec3<P>{P(0), P(0), P(0)});
    return slopes;
  }

  HWY_NOINLINE void tally(const Step& step, int centre, const Edges<Real>& edges,
                          const EdgeSlopes<Real>& slopes, Chunk& chunk, SumsWriter& sums) {
    if (!make_gradients(edges, slopes)) {
      chunk.status.mark_bad(centre);
      return;
    }
    const Vectors<Real>& gradients = slopes.by_direction;
    if (step.request.virial) add_virial(edges, gradients, chunk.virial);

    if (step.request.atom_virials || step.request.centroid_virials)
      add_atom_virials(step, centre, edges, gradients, sums);
    if (step.request.forces) add_forces(centre, edges, gradients, sums);
  }

 private:
  using P = Pack<Real>;

  // Replaces by_direction with dE/dd, which is zero past the last edge. Returns whether all can be summed.
  ANI_INLINE static bool make_gradients(const Edges<Real>& edges, const EdgeSlopes<Real>& slopes) {
    bool summable = true;
    for (int edge = 0; edge < edges.count; edge += lanes<Real>) {
      const Mask<Real> real = first_lanes<Real>(edges.count - edge);
      Vec3<P> g = edge_gradient(edges.direction.load_at(edge), load(edges.r + edge),
                                load(slopes.by_distance + edge), slopes.by_direction.load_at(edge));
      g = keep(real, g);
      summable &= all(is_summable(g));
      slopes.by_direction.store_at(edge, g);
    }
    return summable;
  }

  ANI_INLINE static void add_virial(const Edges<Real>& edges, const Vectors<Real>& gradients,
                                    std::array<double, virial_size>& total) {
    Pack<Real, virial_size> virial(0);
    for (int edge = 0; edge < edges.count; edge += lanes<Real>) {
      const EdgeVirial<P> part =
          edge_virial(load(edges.r + edge) * edges.direction.load_at(edge), gradients.load_at(edge));
      virial += each<Real, virial_size>([&](int c) ANI_LAMBDA { return part.component[c].raw[0]; });
    }
    ANI_UNROLL
    for (int c = 0; c < virial_size; ++c) total[c] += sum(virial[c]);
  }

  // The centre's own force stays in registers until its last edge.
  template <class RowOf>
  ANI_INLINE static void add_forces(int centre, const Edges<Real>& edges, const Vectors<Real> gradients,
                                    RowOf row_of) {
    enum End { at_centre, at_neighbor };
    Fixed own[3] = {};
    const int* neighbors = edges.neighbors;
    for (std::ptrdiff_t edge = 0, count = edges.count; edge < count; ++edge) {
      Fixed* other = row_of(neighbors[edge]);
      const Vec3<Fixed> g{whole_steps(gradients.x[edge]), whole_steps(gradients.y[edge]),
                          whole_steps(gradients.z[edge])};
      tally_forces(at_centre, at_neighbor, g, [&](int end, int c, Fixed force) ANI_LAMBDA {
        (end == at_centre ? own : other)[c] += force;
      });
    }
    Fixed* row = row_of(centre);
    ANI_UNROLL
    for (int c = 0; c < 3; ++c) row[c] += own[c];
  }

  // Rescales the gradients, so it must come last.
  ANI_INLINE static void add_forces(int centre, const Edges<Real>& edges, const Vectors<Real> gradients,
                                    SumsWriter& sums) {
    for (int edge = 0; edge < edges.count; edge += lanes<Real>) {
      gradients.store_at(edge, P(fixed_steps_per_unit) * gradients.load_at(edge));
    }
    if (sums.is_alone()) {
      add_forces(centre, edges, gradients,
                 [rows = sums.shared()](int atom) ANI_LAMBDA { return rows[atom]; });
    } else {
      add_forces(centre, edges, gradients, [&sums](int atom) ANI_LAMBDA { return sums.cached_row(atom); });
    }
  }

  HWY_NOINLINE static void add_atom_virials(const Step& step, int centre, const Edges<Real>& edges,
                                            const Vectors<Real>& gradients, SumsWriter& sums) {
    const auto adder = [&sums](int offset) {
      return [&sums, offset](int atom, int c, Real value) { sums.row(atom)[offset + c] += to_fixed(value); };
    };
    for (int edge = 0; edge < edges.count; ++edge) {
      const int neighbor = edges.neighbors[edge];
      const EdgeVirial<Real> virial = edge_virial(edges.r[edge] * edges.direction[edge], gradients[edge]);
      if (step.request.atom_virials)
        tally_atom_virials(centre, neighbor, virial, adder(step.sums.atom_virials));
      if (step.request.centroid_virials)
        tally_centroid_virials(neighbor, virial, adder(step.sums.centroid_virials));
    }
  }

  AlignedArray<Real> slopes_memory_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
