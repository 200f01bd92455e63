// The Lennard-Jones and Coulomb terms between a region's atoms: every pair, at its nearest image.
#pragma once

#include "region/frame.h"
#include "region/pair_styles.h"

namespace ani::region {

class PairTerms {
 public:
  // Throws ani::Error for a style whose terms cannot be removed exactly. Borrows the region.
  PairTerms(LAMMPS* lmp, const Region& region);

  // Subtracts this rank's share.
  void remove(Frame& frame, Tally& tally) const;

 private:
  bool is_excluded(const Site& first, const Site& second) const;

  LAMMPS* lmp_;
  const Region& region_;
  PairStyles styles_;
};

}  // namespace ani::region
