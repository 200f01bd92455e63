// From a chunk's edge gradients to forces and virials.
#pragma once

#include <algorithm>
#include <array>

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/tally.h"

namespace ani::cpu::HWY_NAMESPACE {

// Marks the centres that have a gradient which cannot be summed.
template <class Real>
HWY_NOINLINE void check_gradients(const ChunkEdges<Real>& edges, Chunk& chunk) {
  const Quad<Real>* gradients = edges.gradients();
  // If the squares of all the chunk's gradients together are summable, each is.
  const Real* numbers = gradients->data();
  Pack<Real, 4> squares(0);
  for (int edge = 0, count = edges.count(); edge < count; edge += lanes<Real>, numbers += 4 * lanes<Real>)
    squares += load<4>(numbers) * load<4>(numbers);
  if (sum(squares[0] + squares[1] + squares[2] + squares[3]) < largest_gradient * largest_gradient) return;

  for (int row = 0; row < edges.rows(); ++row) {
    for (int edge = edges.of(row).begin; edge < edges.of(row).end; ++edge) {
      if (!is_summable(gradients[edge].xyz())) chunk.status.mark_bad(chunk.centres[row]);
    }
  }
}

template <class Real>
HWY_NOINLINE void add_virial(const ChunkEdges<Real>& edges, std::array<double, virial_size>& total) {
  using P = Pack<Real>;
  constexpr int part = 32 * lanes<Real>;  // a longer sum would lose digits in single precision
  for (int first = 0; first < edges.count(); first += part) {
    Pack<Real, virial_size> virial(0);
    for (int edge = first, end = std::min(first + part, edges.count()); edge < end; edge += lanes<Real>) {
      const Vec3<P> d = keep(first_lanes<Real>(end - edge), load_vectors(edges.vectors() + edge));
      const EdgeVirial<P> terms = edge_virial(d, load_vectors(edges.gradients() + edge));
      virial += each<Real, virial_size>([&](int c) ANI_LAMBDA { return terms.component[c]; });
    }
    ANI_UNROLL
    for (int c = 0; c < virial_size; ++c) total[c] += sum(virial[c]);
  }
}

// As to_fixed(), but rounded to the nearest step: before AVX-512 no instruction converts to 64-bit integers.
// Adding 1.5 * 2^52 units to a number leaves it, in whole units, in the lowest bits.
ANI_INLINE Quad<Fixed> nearest_fixed(const Quad<double>& value) {
  using Bits = Quad<Fixed>::Raw;
  constexpr double to_wholes = 0x1.8p52, to_steps = to_wholes / fixed_steps_per_unit;
  const Quad<double>::Raw wholes = value.raw + to_wholes;
  const Quad<double>::Raw steps = value.raw - (wholes - to_wholes) + to_steps;
  return {(Bits)wholes * static_cast<Fixed>(fixed_steps_per_unit) + (Bits)steps -
          __builtin_bit_cast(Fixed, to_steps)};
}

// As tally_forces(), with the centre's own force in a register until its last edge.
template <class Real, class RowOf>
HWY_NOINLINE void add_forces(const ChunkEdges<Real>& edges, const int* centres, RowOf row_of) {
  const int* neighbors = edges.neighbors();
  const Quad<Real>* gradients = edges.gradients();
  for (int row = 0; row < edges.rows(); ++row) {
    Quad<Fixed> own{};
    for (std::ptrdiff_t edge = edges.of(row).begin, end = edges.of(row).end; edge < end; ++edge) {
      const Quad<Fixed> gradient = nearest_fixed(gradients[edge].template as<double>());
      own.raw += gradient.raw;
      quad_at(row_of(neighbors[edge])).raw -= gradient.raw;
    }
    quad_at(row_of(centres[row])).raw += own.raw;
  }
}

template <class Real>
HWY_NOINLINE void add_atom_virials(const Step& step, const ChunkEdges<Real>& edges, const int* centres,
                                   SumsWriter& sums) {
  const auto adder = [&sums](int offset) {
    return [&sums, offset](int atom, int c, Real value) { sums.row(atom)[offset + c] += to_fixed(value); };
  };
  for (int row = 0; row < edges.rows(); ++row) {
    for (int edge = edges.of(row).begin; edge < edges.of(row).end; ++edge) {
      const int neighbor = edges.neighbors()[edge];
      const EdgeVirial<Real> virial = edge_virial(edges.vectors()[edge].xyz(), edges.gradients()[edge].xyz());
      if (step.request.atom_virials)
        tally_atom_virials(centres[row], neighbor, virial, adder(step.sums.atom_virials));
      if (step.request.centroid_virials)
        tally_centroid_virials(neighbor, virial, adder(step.sums.centroid_virials));
    }
  }
}

template <class Real>
void tally(const Step& step, const ChunkEdges<Real>& edges, Chunk& chunk, SumsWriter& sums) {
  const Request& request = step.request;
  check_gradients(edges, chunk);
  if (chunk.status.bad_atom) return;
  if (request.virial) add_virial(edges, chunk.virial);
  if (request.atom_virials || request.centroid_virials) add_atom_virials(step, edges, chunk.centres, sums);
  if (!request.forces) return;
  if (sums.is_alone()) {
    add_forces(edges, chunk.centres, [rows = sums.shared()](int atom) ANI_LAMBDA { return rows[atom]; });
  } else {
    add_forces(edges, chunk.centres, [&sums](int atom) ANI_LAMBDA { return sums.cached_row(atom); });
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
