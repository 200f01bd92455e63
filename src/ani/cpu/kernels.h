// Between the engine, which schedules, and the kernels, which are compiled once per instruction set.
//
// This header must not include vec3.h, terms.h, edges.h or tally.h: see simd/target.h.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "ani/cpu/atom_sums.h"
#include "ani/engine.h"
#include "ani/potential.h"

namespace ani::cpu {

// This many centres make whole tiles of the matrix products on every instruction set.
inline constexpr int chunk_multiple = 24;

// All that a neighbour is asked for, in half a cache line.
struct alignas(32) Atom {
  double x, y, z;
  std::int64_t tag;  // the atom's index, plus its element shifted by element_shift

  static constexpr int element_shift = 33;  // bit 32 is the kernels' own
};

// A hidden atom is put out of everyone's reach.
inline Atom make_atom(const Neighborhood& atoms, int index) {
  constexpr double out_of_reach = 1e100;  // angstrom; its square is still finite
  const std::int64_t element = atoms.element(index);
  if (element == no_element) return {out_of_reach, 0, 0, 0};
  const Strided<const double>& x = atoms.positions;
  return {x(index, 0), x(index, 1), x(index, 2), element << Atom::element_shift | index};
}

// What all chunks of one call share.
struct Step {
  const Atom* atoms = nullptr;
  NeighborList list;
  Request request;
  SumsLayout sums;
  double* atom_energies = nullptr;
};

// Centres of one element, and their totals in kcal/mol, before the request's scale.
struct alignas(cache_line) Chunk {
  int element = 0;
  const int* centres = nullptr;
  int size = 0;

  std::vector<double> member_energies;
  std::array<double, 6> virial{};
  Status status;
};

// One thread's buffers.
class Worker {
 public:
  virtual ~Worker() = default;
  virtual void compute(const Step& step, Chunk& chunk, SumsWriter& sums) = 0;
};

// A model laid out for one instruction set and precision, which its workers share.
class Kernels {
 public:
  virtual ~Kernels() = default;
  virtual std::unique_ptr<Worker> make_worker() = 0;
};

std::unique_ptr<Kernels> make_avx512_kernels(const Potential& potential, Precision precision);
std::unique_ptr<Kernels> make_avx2_kernels(const Potential& potential, Precision precision);
std::unique_ptr<Kernels> make_baseline_kernels(const Potential& potential, Precision precision);

}  // namespace ani::cpu
