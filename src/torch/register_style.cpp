// The entry point of the libtorch plugin, which plugin/stub.cpp calls once it has checked the host.

#include "pair_ani_torch.h"
#include "plugin/registry.h"

extern "C" void lammpsplugin_init(void* lmp, void* handle, void* register_style) {
  using namespace ani::glue;
  Registry{lmp, handle, register_style}.add("pair", "ani/torch", "ML-ANI pair style ani/torch",
                                            &create<LAMMPS_NS::Pair, LAMMPS_NS::PairANITorch>);
}
