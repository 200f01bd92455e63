#pragma once

#include "ani/vec3.h"
#include "species/key_table.h"

namespace ani::species {

// An atom, or a periodic image of one, as the search for bonds sees it.
struct Site {
  Vec3<double> position;  // in LAMMPS's units
  Key key;
  int element;
  int atom;  // LAMMPS's index of an atom that this rank owns, and -1 for a copy
};

}  // namespace ani::species
