// ani::HostList::trim(), for a list in an execution space's memory.
#pragma once

#include <Kokkos_Core.hpp>

#include "ani/edges.h"
#include "device_rows.h"

namespace ani::kokkos {

template <class Space>
class DeviceShortList {
 public:
  // `whole` is the view behind the atoms' list, whose shape this one takes.
  template <class View>
  void trim(const Neighborhood& atoms, const View& whole, double cutoff, double skin) {
    if (table_.extent(0) < whole.extent(0) || table_.extent(1) < whole.extent(1)) {
      Kokkos::realloc(Kokkos::WithoutInitializing, table_, whole.extent(0), whole.extent(1));
      Kokkos::realloc(Kokkos::WithoutInitializing, counts_, whole.extent(0));
    }
    const auto table = table_;
    const auto counts = counts_;
    Kokkos::parallel_for(
        "ani:trim", Kokkos::RangePolicy<Space>(0, atoms.centre_count), KOKKOS_LAMBDA(int index) {
          const int centre = atoms.centres[index];
          int kept = 0;
          for (int slot = 0; slot < atoms.list.counts[centre]; ++slot) {
            const int neighbor = atoms.list.neighbor(centre, slot);
            const Vec3<double> d = edge_vector(atoms.positions, centre, neighbor);
            if (!beyond(dot(d, d), cutoff + skin)) table(centre, kept++) = neighbor;
          }
          counts(centre) = kept;
        });
    cutoff_ = cutoff;
  }

  void attach_to(Neighborhood& atoms) const {
    atoms.short_list.counts = counts_.data();
    atoms.short_list.table = strided(table_);
    atoms.short_cutoff = cutoff_;
  }

 private:
  double cutoff_ = 0;
  Kokkos::View<int*, Space> counts_;
  Kokkos::View<int**, Space> table_;
};

}  // namespace ani::kokkos
