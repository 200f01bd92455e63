// All that differs between the KOKKOS packages of 2025 and 2026. It is read from LAMMPS's own declarations,
// so the releases in between work too.
#pragma once

#include <type_traits>

#include "kokkos_base.h"

namespace ani::kokkos {
namespace detail {

template <class Buffer>
Buffer buffer_of(int (LAMMPS_NS::KokkosBase::*)(int, int, Buffer&));

}  // namespace detail

// tdual_xfloat_1d in 2025, and tdual_double_1d in 2026.
using CommBuffer = decltype(detail::buffer_of(&LAMMPS_NS::KokkosBase::pack_reverse_comm_kokkos));

// A host style's space is Host in 2025 and HostKK in 2026. Where the host is also the device, LAMMPS takes
// either name, and only Device lets `comm device` have its way.
template <class Space>
constexpr LAMMPS_NS::ExecutionSpace lammps_space() {
  return std::is_same_v<Space, LMPDeviceType> ? LAMMPS_NS::Device : ExecutionSpaceFromDevice<Space>::space;
}

// In 2026, positions and forces may be floats, and may be column-major.
template <class View>
inline constexpr bool holds_doubles = std::is_same_v<typename View::non_const_value_type, double>;

}  // namespace ani::kokkos
