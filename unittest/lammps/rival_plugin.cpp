#include "lammpsplugin.h"
#include "version.h"

extern "C" void lammpsplugin_init(void* lmp, void* handle, void* register_style) {
  lammpsplugin_t style{LAMMPS_VERSION,   "pair",    "ani", "ANI pair style v0.1",
                       "another author", {nullptr}, handle};
  reinterpret_cast<lammpsplugin_regfunc>(register_style)(&style, lmp);
}
