// The entry point of the libtorch plugin, which plugin/stub.cpp calls once it has checked the host.

#include "lammpsplugin.h"
#include "pair_ani_torch.h"
#include "version.h"

extern "C" void lammpsplugin_init(void* lmp, void* handle, void* register_style) {
  using namespace LAMMPS_NS;
  lammpsplugin_factory1* create = [](void* host) -> void* {
    return new PairANITorch(static_cast<LAMMPS*>(host));
  };
  lammpsplugin_t style{LAMMPS_VERSION,       "pair",   "ani/torch", "ML-ANI pair style ani/torch",
                       "the ML-ANI authors", {create}, handle};
  reinterpret_cast<lammpsplugin_regfunc>(register_style)(&style, lmp);
}
