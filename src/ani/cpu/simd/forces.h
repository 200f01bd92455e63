// From a chunk's edge gradients to forces and virials.
#pragma once

#include <algorithm>
#include <array>

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/tally.h"

namespace ani::cpu::HWY_NAMESPACE {

// Adding this to a number below 2^19 leaves it, in whole fixed-point steps, in the lowest bits. Before
// AVX-512 no instruction converts to 64-bit integers.
inline constexpr double fixed_shifter = 0x1.8p52 / fixed_steps_per_unit;
inline constexpr double largest_ordinary_gradient = fixed_shifter / 4;
static_assert(largest_ordinary_gradient < largest_gradient);

// True in any sane step. It bounds all the gradients together, which is quicker than one by one.
template <class Real>
HWY_NOINLINE bool gradients_are_ordinary(const ChunkEdges<Real>& edges) {
  const Real* numbers = edges.gradients()->data();
  Pack<Real, 4> squares(0);
  for (int edge = 0, count = edges.count(); edge < count; edge += lanes<Real>, numbers += 4 * lanes<Real>)
    squares += load<4>(numbers) * load<4>(numbers);
  return std::sqrt(sum(squares[0] + squares[1] + squares[2] + squares[3])) < largest_ordinary_gradient;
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

// One word of to_fixed() for an ordinary gradient, but rounded to the nearest step.
template <int Word, class Real>
ANI_INLINE Quad<Fixed> fixed_word(const Quad<Real>& gradient) {
  Quad<double> value = gradient.template as<double>();
  if constexpr (Word == 1)
    value.raw = (value.raw - (value.raw + fixed_shifter - fixed_shifter)) * fixed_steps_per_unit;
  const Quad<double> shifted{value.raw + fixed_shifter};
  return {reinterpret_cast<Quad<Fixed>::Raw>(shifted.raw) - __builtin_bit_cast(Fixed, fixed_shifter)};
}

// As tally_forces(), for ordinary gradients, with the centre's own force in a register until its last edge.
template <int Word, class Real, class RowOf>
HWY_NOINLINE void add_force_words(const ChunkEdges<Real>& edges, const int* centres, RowOf row_of) {
  const int* neighbors = edges.neighbors();
  const Quad<Real>* gradients = edges.gradients();
  for (int row = 0; row < edges.rows(); ++row) {
    Quad<Fixed> own{};
    for (std::ptrdiff_t edge = edges.of(row).begin, end = edges.of(row).end; edge < end; ++edge) {
      const Quad<Fixed> steps = fixed_word<Word>(gradients[edge]);
      own.raw += steps.raw;
      quad_at(row_of(neighbors[edge])).raw -= steps.raw;
    }
    quad_at(row_of(centres[row])).raw += own.raw;
  }
}

template <class Real, class RowOf>
ANI_INLINE void add_forces(const Step& step, const ChunkEdges<Real>& edges, const int* centres,
                           RowOf row_of) {
  add_force_words<0>(edges, centres, row_of);
  if constexpr (FixedPoint<Real>::size > 1) {
    add_force_words<1>(edges, centres, [row_of, offset = step.sums.columns](int atom) ANI_LAMBDA {
      return row_of(atom) + offset;
    });
  }
}

// An `add` for the tallies, into the output that starts at a column of the sums.
template <class Real>
ANI_INLINE auto fixed_adder(const Step& step, SumsWriter& sums, int offset) {
  return [&sums, columns = step.sums.columns, offset](int atom, int c, Real value) {
    const FixedPoint<Real> fixed = to_fixed(value);
    for (int word = 0; word < fixed.size; ++word)
      sums.row(atom)[word * columns + offset + c] += fixed.words[word];
  };
}

// The rarer work: per-atom virials, and the forces and status of a chunk whose gradients are not ordinary.
template <class Real>
HWY_NOINLINE void tally_edge_by_edge(const Step& step, const ChunkEdges<Real>& edges, bool with_forces,
                                     Chunk& chunk, SumsWriter& sums) {
  const auto adder = [&](int offset) ANI_LAMBDA { return fixed_adder<Real>(step, sums, offset); };
  for (int row = 0; row < edges.rows(); ++row) {
    for (int edge = edges.of(row).begin; edge < edges.of(row).end; ++edge) {
      const int centre = chunk.centres[row], neighbor = edges.neighbors()[edge];
      const Vec3<Real> gradient = edges.gradients()[edge].xyz();
      if (!is_summable(gradient)) {
        chunk.status.mark_bad(centre);
        continue;
      }
      const EdgeVirial<Real> virial = edge_virial(edges.vectors()[edge].xyz(), gradient);
      if (with_forces) tally_forces(centre, neighbor, gradient, adder(0));
      if (step.request.atom_virials)
        tally_atom_virials(centre, neighbor, virial, adder(step.sums.atom_virials));
      if (step.request.centroid_virials)
        tally_centroid_virials(neighbor, virial, adder(step.sums.centroid_virials));
    }
  }
}

template <class Real>
void tally(const Step& step, const ChunkEdges<Real>& edges, Chunk& chunk, SumsWriter& sums) {
  const Request& request = step.request;
  const bool ordinary = gradients_are_ordinary(edges);
  if (request.virial) add_virial(edges, chunk.virial);
  if (!ordinary || request.atom_virials || request.centroid_virials)
    tally_edge_by_edge(step, edges, request.forces && !ordinary, chunk, sums);
  if (!ordinary || !request.forces) return;
  if (sums.is_alone()) {
    add_forces(step, edges, chunk.centres,
               [rows = sums.shared()](int atom) ANI_LAMBDA { return rows[atom]; });
  } else {
    add_forces(step, edges, chunk.centres, [&sums](int atom) ANI_LAMBDA { return sums.cached_row(atom); });
  }
}

}  // namespace ani::cpu::HWY_NAMESPACE
