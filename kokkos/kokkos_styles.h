// For the plugin's entry point, which is compiled without Kokkos.
#pragma once

namespace LAMMPS_NS {

void* create_pair_ani_kokkos_device(void* lmp);
void* create_pair_ani_kokkos_host(void* lmp);

}  // namespace LAMMPS_NS
