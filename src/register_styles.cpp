// The plugin's entry point, which plugin/stub.cpp calls once it has checked the host.

#include <string>

#include "PLUGIN/plugin.h"
#include "ani_check.h"
#include "comm.h"
#include "error.h"
#include "pair_ani.h"
#include "version.h"

#ifdef ANI_KOKKOS_STYLES
#include "kokkos_styles.h"
#endif

using namespace LAMMPS_NS;

namespace {

constexpr const char* author = "the ML-ANI authors";

template <class Style>
void* create(void* lmp) {
  return new Style(static_cast<LAMMPS*>(lmp));
}

// The first plugin to register a name keeps it, and LAMMPS may not say so.
void warn_if_name_is_taken(LAMMPS* lmp) {
  const lammpsplugin_t* holder = plugin_get_info(plugin_find("pair", "ani"));
  if (holder == nullptr || std::string(holder->author) == author || lmp->comm->me != 0) return;
  lmp->error->warning(
      FLERR, std::string("ML-ANI: another plugin (") + holder->info +
                 "), probably lammps-ani's ani_plugin.so, has already registered pair style ani, so "
                 "ML-ANI's is not used. Take it out of LAMMPS_PLUGIN_PATH, or put ML-ANI's folder first");
}

}  // namespace

extern "C" void lammpsplugin_init(void* lmp, void* handle, void* register_style) {
  warn_if_name_is_taken(static_cast<LAMMPS*>(lmp));
  const auto add = [&](const char* kind, const char* name, const char* info, lammpsplugin_factory1* factory) {
    lammpsplugin_t style{LAMMPS_VERSION, kind, name, info, author, {factory}, handle};
    reinterpret_cast<lammpsplugin_regfunc>(register_style)(&style, lmp);
  };
  add("pair", "ani", "ML-ANI pair style ani", &create<PairANI>);
  add("command", "ani/check", "ML-ANI command ani/check", &create<ANICheck>);
#ifdef ANI_KOKKOS_STYLES
  add("pair", "ani/kk", "ML-ANI pair style ani/kk", &create_pair_ani_kokkos_device);
  add("pair", "ani/kk/device", "ML-ANI pair style ani/kk/device", &create_pair_ani_kokkos_device);
  add("pair", "ani/kk/host", "ML-ANI pair style ani/kk/host", &create_pair_ani_kokkos_host);
#endif
}
