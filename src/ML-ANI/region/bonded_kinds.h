// Bonds, angles, dihedrals and impropers are unrelated classes in LAMMPS. These give them one form.
#pragma once

#include "angle_hybrid.h"
#include "atom.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "force.h"
#include "host/queries.h"
#include "improper_hybrid.h"
#include "neighbor.h"

namespace ani::region {

// An exact style depends on its term's positions alone, and its restart record holds all its coefficients.
// A fused style adds a pair term between its two end atoms, and its record starts with the other part's K.

struct Bonds {
  using Style = LAMMPS_NS::Bond;
  using Hybrid = LAMMPS_NS::BondHybrid;
  static constexpr int width = 2;
  static constexpr auto name = "bond";
  static constexpr auto exact_styles = "harmonic morse gromos";
  static constexpr auto fused_styles = "";
  static constexpr auto live = &LAMMPS_NS::Force::bond;
  static constexpr auto live_name = &LAMMPS_NS::Force::bond_style;
  static constexpr auto create = &LAMMPS_NS::Force::new_bond;
  static constexpr auto type_count = &LAMMPS_NS::Atom::nbondtypes;
  static constexpr auto list = &LAMMPS_NS::Neighbor::bondlist;
  static constexpr auto list_size = &LAMMPS_NS::Neighbor::nbondlist;
};

struct Angles {
  using Style = LAMMPS_NS::Angle;
  using Hybrid = LAMMPS_NS::AngleHybrid;
  static constexpr int width = 3;
  static constexpr auto name = "angle";
  static constexpr auto exact_styles = "harmonic charmm cosine cosine/squared fourier quartic";
  static constexpr auto fused_styles = "charmm";
  static constexpr auto live = &LAMMPS_NS::Force::angle;
  static constexpr auto live_name = &LAMMPS_NS::Force::angle_style;
  static constexpr auto create = &LAMMPS_NS::Force::new_angle;
  static constexpr auto type_count = &LAMMPS_NS::Atom::nangletypes;
  static constexpr auto list = &LAMMPS_NS::Neighbor::anglelist;
  static constexpr auto list_size = &LAMMPS_NS::Neighbor::nanglelist;
};

struct Dihedrals {
  using Style = LAMMPS_NS::Dihedral;
  using Hybrid = LAMMPS_NS::DihedralHybrid;
  static constexpr int width = 4;
  static constexpr auto name = "dihedral";
  static constexpr auto exact_styles = "harmonic fourier opls charmm charmmfsw multi/harmonic nharmonic";
  static constexpr auto fused_styles = "charmm charmmfsw";
  static constexpr auto live = &LAMMPS_NS::Force::dihedral;
  static constexpr auto live_name = &LAMMPS_NS::Force::dihedral_style;
  static constexpr auto create = &LAMMPS_NS::Force::new_dihedral;
  static constexpr auto type_count = &LAMMPS_NS::Atom::ndihedraltypes;
  static constexpr auto list = &LAMMPS_NS::Neighbor::dihedrallist;
  static constexpr auto list_size = &LAMMPS_NS::Neighbor::ndihedrallist;
};

struct Impropers {
  using Style = LAMMPS_NS::Improper;
  using Hybrid = LAMMPS_NS::ImproperHybrid;
  static constexpr int width = 4;
  static constexpr auto name = "improper";
  static constexpr auto exact_styles = "harmonic cvff fourier umbrella";
  static constexpr auto fused_styles = "";
  static constexpr auto live = &LAMMPS_NS::Force::improper;
  static constexpr auto live_name = &LAMMPS_NS::Force::improper_style;
  static constexpr auto create = &LAMMPS_NS::Force::new_improper;
  static constexpr auto type_count = &LAMMPS_NS::Atom::nimpropertypes;
  static constexpr auto list = &LAMMPS_NS::Neighbor::improperlist;
  static constexpr auto list_size = &LAMMPS_NS::Neighbor::nimproperlist;
};

template <class Kind>
struct LiveStyle {
  typename Kind::Style* style = nullptr;  // null if the type has no energy
  std::string name;
};

// The style, or the part of a hybrid, to which a type belongs.
template <class Kind>
LiveStyle<Kind> live_style(LAMMPS_NS::Force& force, int type) {
  struct Parts : Kind::Hybrid {
    using Kind::Hybrid::map;  // LAMMPS has no public way to ask for it
  };
  LiveStyle<Kind> live{force.*Kind::live, glue::plain_name(force.*Kind::live_name)};
  if (live.name == "hybrid") {
    const auto& hybrid = static_cast<typename Kind::Hybrid&>(*live.style);
    const int part = (hybrid.*&Parts::map)[type];
    if (part < 0) return {};
    live = {hybrid.styles[part], glue::plain_name(hybrid.keywords[part])};
  }
  return live.name == "zero" ? LiveStyle<Kind>() : live;
}

}  // namespace ani::region
