// Handing styles to the LAMMPS that has loaded a plugin.
#pragma once

#include <string>

#include "PLUGIN/plugin.h"
#include "library.h"
#include "version.h"

namespace ani::glue {

inline constexpr const char* plugin_author = "the ML-ANI authors";

// The arguments of lammpsplugin_init.
struct Registry {
  void* lammps;
  void* handle;
  void* register_style;

  // LAMMPS keeps these pointers, so the texts must be literals.
  template <class Factory>
  void add(const char* kind, const char* name, const char* info, Factory* factory) const {
    lammpsplugin_t style{LAMMPS_VERSION, kind, name, info, plugin_author, {}, handle};
    set_factory(style, factory);
    take_from_other_instance(kind, name);
    reinterpret_cast<lammpsplugin_regfunc>(register_style)(&style, lammps);
  }

 private:
  // Before 2026, LAMMPS lists plugins once for the whole process, but gives their styles only to the instance
  // that loaded them first. Unloading a style here leaves it with that instance.
  void take_from_other_instance(const char* kind, const char* name) const {
    const lammpsplugin_t* holder = LAMMPS_NS::plugin_get_info(LAMMPS_NS::plugin_find(kind, name));
    if (holder == nullptr || std::string(holder->author) != plugin_author) return;
    if (lammps_has_style(lammps, kind, name) != 0) return;
    LAMMPS_NS::plugin_unload(kind, name, static_cast<LAMMPS_NS::LAMMPS*>(lammps));
  }

  static void set_factory(lammpsplugin_t& style, lammpsplugin_factory1* make) { style.creator.v1 = make; }
  static void set_factory(lammpsplugin_t& style, lammpsplugin_factory2* make) { style.creator.v2 = make; }
};

// LAMMPS takes the result for a Base, which need not lie at the start of the Style.
template <class Base, class Style, class... Arguments>
void* create(void* lammps, Arguments... arguments) {
  return static_cast<Base*>(new Style(static_cast<LAMMPS_NS::LAMMPS*>(lammps), arguments...));
}

}  // namespace ani::glue
