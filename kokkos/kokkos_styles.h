// For the sources that are compiled without Kokkos.
#pragma once

#include <memory>

#include "model/native_model.h"

namespace ani::glue {

void* create_pair_ani_kokkos_device(void* lmp);
void* create_pair_ani_kokkos_host(void* lmp);

std::unique_ptr<NativeModel> make_kokkos_model(LAMMPS* lmp);

}  // namespace ani::glue
