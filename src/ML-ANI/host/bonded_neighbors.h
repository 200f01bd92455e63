#pragma once

#include "host/ranks.h"

namespace LAMMPS_NS {
class NeighRequest;
}

namespace ani::glue {

// special_bonds weights of 0, LAMMPS's default, take bonded neighbours out of the lists, and a model must see
// them. This keeps them in, flagged, as kspace does. Other styles still give them the weight 0.
class BondedNeighbors {
 public:
  // Call these with a style's request for a list, and when it is given the list.
  void ask(LAMMPS* lmp, LAMMPS_NS::NeighRequest& request);
  void keep(LAMMPS* lmp) const;

 private:
  bool wanted_ = false;
  int requests_ = 0;
};

}  // namespace ani::glue
