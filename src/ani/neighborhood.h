// What an engine reads: borrowed views of the caller's atoms and neighbor list.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ani/portable.h"

namespace ani {

enum class Memory { host, device };

// A two-dimensional view. Strides count elements.
template <class T>
struct Strided {
  T* data = nullptr;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 1;

  ANI_INLINE T& operator()(std::ptrdiff_t row, std::ptrdiff_t column) const {
    return data[row * row_stride + column * column_stride];
  }
};

// A full list: it holds both directions of a pair, and may hold atoms beyond the cutoff.
struct NeighborList {
  const int* counts = nullptr;       // [atom]; only the centres' entries are read
  const int* const* rows = nullptr;  // [atom][slot], on the host only; or null, and then
  Strided<const int> table;          // [atom][slot]
  int index_mask = -1;               // clears flag bits from an entry
  std::int64_t rebuilds = 0;         // must change whenever the list or the centres do

  ANI_INLINE int neighbor(int atom, int slot) const {
    return (rows != nullptr ? rows[atom][slot] : table(atom, slot)) & index_mask;
  }
};

inline constexpr int no_element = -1;

// The caller's part in a term that needs ghosts' values in mid-step, as a dispersion needs their coordination
// numbers. It may be collective, so an engine calls it equally often on every rank.
class GhostExchange {
 public:
  virtual ~GhostExchange() = default;

  // Copies each owned atom's value to its ghosts. `values` is [atom], and always on the host.
  virtual void fill_ghosts(double* values) = 0;
};

// Positions and types may change between calls with no rebuild of the list.
struct Neighborhood {
  Memory memory = Memory::host;  // of every array here and in Results, except element_of_type and owners
  void* stream = nullptr;        // device work is queued on it

  int atom_count = 0;               // owned atoms, then ghosts
  int owned_count = 0;              // only owned centres add energy
  Strided<const double> positions;  // [atom][3], angstrom
  const int* types = nullptr;       // [atom]

  int type_count = 0;                    // types lie in [0, type_count)
  const int* element_of_type = nullptr;  // [type], always on the host; no_element hides a type

  int centre_count = 0;
  const int* centres = nullptr;  // [centre]; includes ghosts only for an engine with more than one hop
  NeighborList list;             // reaches the longest term's cutoff

  // Optional: a second list of the same centres, for the terms whose cutoff is at most short_cutoff. Its
  // count of rebuilds is not read: the first list's must change whenever either list does.
  NeighborList short_list;
  double short_cutoff = 0;

  // A dispersion needs one of these if there are ghosts, and every owned atom that has an element as a
  // centre.
  const int* owners = nullptr;  // [atom]: the owned atom of which each atom is an image
  GhostExchange* exchange = nullptr;

  ANI_INLINE int element(int atom) const { return element_of_type[types[atom]]; }

  // The same atoms, with the shortest list that serves a term.
  Neighborhood for_cutoff(double cutoff) const {
    Neighborhood atoms = *this;
    if (cutoff <= short_cutoff) atoms.list = short_list;
    atoms.list.rebuilds = list.rebuilds;
    return atoms;
  }
};

}  // namespace ani
