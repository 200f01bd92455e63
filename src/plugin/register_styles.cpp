// The plugin's entry point, which stub.cpp calls once it has checked the host.

#include <string>

#include "comm.h"
#include "error.h"
#include "plugin/registry.h"
#include "style_headers.h"

#ifdef ANI_KOKKOS_STYLES
#include "kokkos_styles.h"
#endif

using namespace LAMMPS_NS;
using namespace ani::glue;

namespace {

// The first plugin to register a name keeps it, and LAMMPS may not say so.
void warn_if_name_is_taken(LAMMPS* lmp) {
  const lammpsplugin_t* holder = plugin_get_info(plugin_find("pair", "ani"));
  if (holder == nullptr || std::string(holder->author) == plugin_author || lmp->comm->me != 0) return;
  lmp->error->warning(
      FLERR, std::string("ML-ANI: another plugin (") + holder->info +
                 "), probably lammps-ani's ani_plugin.so, has already registered pair style ani, so "
                 "ML-ANI's is not used. Take it out of LAMMPS_PLUGIN_PATH, or put ML-ANI's folder first");
}

}  // namespace

extern "C" void lammpsplugin_init(void* lmp, void* handle, void* register_style) {
  warn_if_name_is_taken(static_cast<LAMMPS*>(lmp));
  const Registry registry{lmp, handle, register_style};

// With these defined, each header names its styles, as it does to LAMMPS's own build.
#define PAIR_CLASS
#define FIX_CLASS
#define COMPUTE_CLASS
#define COMMAND_CLASS
#define PairStyle(NAME, Style) registry.add("pair", #NAME, "ML-ANI pair style " #NAME, &create<Pair, Style>)
#define FixStyle(NAME, Style) \
  registry.add("fix", #NAME, "ML-ANI fix " #NAME, &create<Fix, Style, int, char**>)
#define ComputeStyle(NAME, Style) \
  registry.add("compute", #NAME, "ML-ANI compute " #NAME, &create<Compute, Style, int, char**>)
#define CommandStyle(NAME, Style) \
  registry.add("command", #NAME, "ML-ANI command " #NAME, &create<Command, Style>)
#include "style_headers.h"

#ifdef ANI_KOKKOS_STYLES
  registry.add("pair", "ani/kk", "ML-ANI pair style ani/kk", &create_pair_ani_kokkos_device);
  registry.add("pair", "ani/kk/device", "ML-ANI pair style ani/kk/device", &create_pair_ani_kokkos_device);
  registry.add("pair", "ani/kk/host", "ML-ANI pair style ani/kk/host", &create_pair_ani_kokkos_host);
#endif
}
