// Distances between atoms, averaged over the samples of one window.
#pragma once

#include <vector>

#include "species/bond_rules.h"
#include "species/components.h"
#include "species/site.h"
#include "species/track.h"

namespace LAMMPS_NS {
class LAMMPS;
}

namespace ani::species {

// Every rank must call its functions.
struct BondWindow {
  std::vector<Track> tracks;  // [atom]
  Key keys = 0;               // given out in this window
  int samples = 0;            // zero between windows

  // The first sample of a window forgets the contacts of the one before.
  void sample(LAMMPS_NS::LAMMPS* lmp, int groupbit, const BondRules& rules);

  // This rank's share of the pairs whose mean distance is within their cutoff.
  std::vector<Link> bonds(LAMMPS_NS::LAMMPS* lmp) const;

 private:
  std::vector<Site> enrol(LAMMPS_NS::LAMMPS* lmp, int groupbit, const BondRules& rules);
};

}  // namespace ani::species
