// Handing styles to the LAMMPS that has loaded a plugin.
#pragma once

#include <string>

#include "PLUGIN/plugin.h"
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
    reinterpret_cast<lammpsplugin_regfunc>(register_style)(&style, lammps);
  }

 private:
  static void set_factory(lammpsplugin_t& style, lammpsplugin_factory1* make) { style.creator.v1 = make; }
  static void set_factory(lammpsplugin_t& style, lammpsplugin_factory2* make) { style.creator.v2 = make; }
};

// LAMMPS takes the result for a Base, which need not lie at the start of the Style.
template <class Base, class Style, class... Arguments>
void* create(void* lammps, Arguments... arguments) {
  return static_cast<Base*>(new Style(static_cast<LAMMPS_NS::LAMMPS*>(lammps), arguments...));
}

}  // namespace ani::glue
