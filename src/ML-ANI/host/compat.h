// All that differs between the LAMMPS releases that ML-ANI builds against. Each difference is detected from
// the headers, so that the releases in between work too.
#pragma once

#include <string>

#include "atom.h"
#include "label_map.h"

namespace ani::glue {
namespace detail {

// Called with 0, the first overload of each pair wins wherever it compiles.

template <class Labels>
auto find_label(const Labels& labels, const std::string& label, int) -> decltype(labels.find_type(label, 0)) {
  return labels.find_type(label, LAMMPS_NS::Atom::ATOM);
}
template <class Labels>
int find_label(const Labels& labels, const std::string& label, long) {
  return labels.find(label, LAMMPS_NS::Atom::ATOM);
}

template <class Pair>
auto energy_only(const Pair& pair, int) -> decltype(pair.eflag_only != 0) {
  return pair.eflag_only != 0;
}
template <class Pair>
bool energy_only(const Pair&, long) {
  return false;
}

}  // namespace detail

// The atom type that has this label, or -1.
inline int type_with_label(const LAMMPS_NS::Atom& atom, const std::string& label) {
  return atom.labelmapflag != 0 ? detail::find_label(*atom.lmap, label, 0) : -1;
}

// Whether LAMMPS has said that it will not read this evaluation's forces.
template <class Pair>
bool wants_energy_only(const Pair& pair) {
  return detail::energy_only(pair, 0);
}

}  // namespace ani::glue
