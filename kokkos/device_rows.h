// Per-atom numbers in an execution space's memory, on their way to or from an engine.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>

#include "ani/neighborhood.h"

namespace ani::kokkos {

template <class View>
auto strided(const View& view) {
  using Value = const typename View::value_type;
  return Strided<Value>{view.data(), static_cast<std::ptrdiff_t>(view.stride(0)),
                        static_cast<std::ptrdiff_t>(view.stride(1))};
}

// [atom][width]. All work is queued on the space's default instance, as LAMMPS's is.
template <class Space, int width>
class DeviceRows {
 public:
  // Room for an engine to fill. The old contents may be lost.
  Strided<double> view(int atom_count) {
    if (static_cast<int>(rows_.extent(0)) < atom_count) {
      rows_ = {};
      rows_ = Rows(Kokkos::view_alloc("ani:rows", Kokkos::WithoutInitializing), atom_count + atom_count / 8);
    }
    return {rows_.data(), width};
  }

  void upload(const double* host, int atom_count) {
    view(atom_count);
    Kokkos::deep_copy(first_rows(atom_count), HostRows<const double>(host, atom_count));
  }

  void download(double* host, int atom_count) const {
    Kokkos::deep_copy(HostRows<double>(host, atom_count), first_rows(atom_count));
  }

  // A copy of a view in another precision.
  template <class Source>
  Strided<const double> converted(const Source& source, int atom_count) {
    view(atom_count);
    const Rows rows = rows_;
    for_each_atom(
        atom_count, KOKKOS_LAMBDA(int atom) {
          for (int column = 0; column < width; ++column) rows(atom, column) = source(atom, column);
        });
    return strided(rows_);
  }

  template <class Target>
  void add_to(const Target& target, int atom_count) const {
    const Rows rows = rows_;
    for_each_atom(
        atom_count, KOKKOS_LAMBDA(int atom) {
          for (int column = 0; column < width; ++column) target(atom, column) += rows(atom, column);
        });
  }

  // The two halves of LAMMPS's reverse communication. No atom appears twice in one message.

  template <class Buffer>
  int pack(int count, int first, const Buffer& buffer) const {
    const Rows rows = rows_;
    for_each_atom(
        count, KOKKOS_LAMBDA(int index) {
          for (int column = 0; column < width; ++column)
            buffer(index * width + column) = rows(first + index, column);
        });
    return count * width;
  }

  template <class Atoms, class Buffer>
  void add_unpacked(int count, const Atoms& atoms, const Buffer& buffer) {
    const Rows rows = rows_;
    for_each_atom(
        count, KOKKOS_LAMBDA(int index) {
          for (int column = 0; column < width; ++column)
            rows(atoms(index), column) += buffer(index * width + column);
        });
  }

 private:
  using Rows = Kokkos::View<double* [width], Kokkos::LayoutRight, Space>;
  template <class Value>
  using HostRows =
      Kokkos::View<Value* [width], Kokkos::LayoutRight, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  Rows first_rows(int atom_count) const { return Rows(rows_.data(), atom_count); }

  template <class Body>
  static void for_each_atom(int count, const Body& body) {
    Kokkos::parallel_for("ani:rows", Kokkos::RangePolicy<Space>(0, count), body);
  }

  Rows rows_;
};

}  // namespace ani::kokkos
