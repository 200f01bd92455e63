// The bonds, angles, dihedrals and impropers that the model replaces.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "region/frame.h"

namespace ani::region {

class TermBatch;

class BondedTerms {
 public:
  // Every rank must call this. Throws ani::Error for a term that should go and cannot. Borrows the region.
  BondedTerms(LAMMPS* lmp, const Region& region);
  ~BondedTerms();

  // Takes up coefficients that have changed. Every rank must call this.
  void copy_coefficients();
  // Subtracts this rank's share.
  void remove(const Frame& frame, Tally& tally);
  // Throws ani::Error if one of the removed bonds has broken.
  void require_whole_bonds(const Frame& frame) const;

  // For the log: how many of each kind go.
  const std::vector<std::string>& counts() const { return counts_; }
  // The terms that would go, had fix shake or the like not switched them off.
  int switched_off() const { return switched_off_; }

 private:
  template <class Kind>
  void select(const std::vector<Term>& terms);

  LAMMPS* lmp_;
  const Region& region_;
  std::vector<std::unique_ptr<TermBatch>> batches_;
  std::vector<std::pair<Term, double>> springs_;  // each removed bond, and its rest length
  std::vector<std::string> counts_;
  int switched_off_ = 0;
};

// The length at which a bond has no force, or 0 if it never has any.
double rest_length(LAMMPS* lmp, const Term& bond);

}  // namespace ani::region
