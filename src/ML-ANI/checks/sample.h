// A copy of some of LAMMPS's atoms, with their surroundings. Making it needs no ghosts and no neighbor list,
// so it works at any point of a script and moves no atom.
#pragma once

#include <cstdint>
#include <vector>

#include "ani/vec3.h"
#include "host/ranks.h"
#include "model/element_map.h"

namespace ani::glue {

struct SampleAtom {
  Vec3<double> position;
  std::int64_t id;
  int type;
};

struct Sample {
  // The centres, their types taking turns; then every other atom and periodic image within reach of one.
  std::vector<SampleAtom> atoms;
  int centre_count = 0;
  std::int64_t population = 0;  // how many atoms could have been centres
};

// Every rank must call this, and gets the same sample. Rare types are as well covered as common ones.
Sample take_sample(LAMMPS* lmp, const ElementMap& map, int centre_limit, double reach);

}  // namespace ani::glue
