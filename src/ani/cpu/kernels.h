// Between the engine, which schedules, and the kernels, which are compiled once per instruction set.
//
// This header must not include vec3.h, terms.h, edges.h or tally.h: see simd/target.h.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "ani/cpu/atom_sums.h"
#include "ani/cpu/matrix_unit.h"
#include "ani/engine.h"
#include "ani/potential.h"

namespace ani::cpu {

// A chunk is whole tiles of the matrix products. It is large enough to repay reading the weights, and small
// enough that its activations stay in the second cache.
struct ChunkShape {
  int multiple, largest;  // centres
};

inline constexpr ChunkShape vector_chunks{24, 144};
inline constexpr ChunkShape matrix_chunks{square_side, 384};

// An atom's position, padded so that one load reads it.
struct alignas(32) Atom {
  double x, y, z, zero;
};

// All that the search for neighbours asks of an atom.
struct alignas(16) RoughAtom {
  float x, y, z;
  std::int32_t element;
};

// A hidden atom is put out of everyone's reach. An infinite position would be out of reach too, and so pass
// unnoticed: its rough one is NaN, which is in everyone's.
inline void load_atom(const Neighborhood& atoms, int index, Atom& atom, RoughAtom& rough) {
  constexpr double out_of_reach = 1e30;  // angstrom
  const int element = atoms.element(index);
  const Strided<const double>& x = atoms.positions;
  atom = element == no_element ? Atom{out_of_reach, 0, 0, 0} : Atom{x(index, 0), x(index, 1), x(index, 2), 0};
  const double zero_or_nan = 0 * (atom.x + atom.y + atom.z);
  rough = {static_cast<float>(atom.x + zero_or_nan), static_cast<float>(atom.y), static_cast<float>(atom.z),
           std::max(element, 0)};
}

// What all chunks of one call share.
struct Step {
  const Atom* atoms = nullptr;
  const RoughAtom* rough_atoms = nullptr;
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
  int share = 0;  // of the members; see ChunkPlan

  std::vector<double> member_energies;
  double dispersion = 0;
  std::array<double, 6> virial{};
  Status status;
};

// One thread's buffers.
class Worker {
 public:
  virtual ~Worker() = default;
  // `members` is the step's request, or a share of it.
  virtual void compute(const Step& step, const Request& members, Chunk& chunk, SumsWriter& sums) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

// The dispersion, which takes three sweeps. Its steps have the long list.
class DispersionKernels {
 public:
  virtual ~DispersionKernels() = default;

  // Makes room, before any thread starts. Returns the coordination numbers, [atom], for ghosts to be filled
  // in.
  virtual double* start(int atom_count, int threads) = 0;
  virtual void count_bonds(int thread, const Step& step, const Chunk& chunk) = 0;
  virtual void blend(const Step& step, int first_atom, int end_atom) = 0;
  // Adds to the totals and sums that a Worker has begun.
  virtual void add(int thread, const Step& step, Chunk& chunk, SumsWriter& sums) = 0;

  virtual std::size_t memory_bytes() const = 0;
};

// A model laid out for one instruction set and precision, which its workers share.
class Kernels {
 public:
  virtual ~Kernels() = default;
  virtual ChunkShape chunk_shape() const = 0;
  virtual std::unique_ptr<Worker> make_worker() = 0;
  virtual std::unique_ptr<DispersionKernels> make_dispersion() = 0;
  virtual std::size_t memory_bytes() const = 0;
};

// In single precision the networks run on `unit`, unless it is null.
std::unique_ptr<Kernels> make_avx512_kernels(const Potential& potential, Precision precision,
                                             const MatrixUnit* unit);
std::unique_ptr<Kernels> make_avx2_kernels(const Potential& potential, Precision precision,
                                           const MatrixUnit* unit);
std::unique_ptr<Kernels> make_baseline_kernels(const Potential& potential, Precision precision,
                                               const MatrixUnit* unit);

}  // namespace ani::cpu
