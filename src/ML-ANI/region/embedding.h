// Mechanical embedding: the model's energy of a capped region, in place of the classical terms inside it.
// Every rank must make each call. Failures throw ani::Error on all ranks.
#pragma once

#include <string>
#include <vector>

#include "checks/status_check.h"
#include "region/bonded_terms.h"
#include "region/capped_region.h"
#include "region/pair_terms.h"

namespace ani::region {

class Embedding {
 public:
  // `type_symbols` is [type - 1].
  Embedding(LAMMPS* lmp, const glue::Reporter& reporter, int group, const Words& type_symbols,
            const glue::ModelFacts& model);
  Embedding(const Embedding&) = delete;  // its parts borrow the region
  Embedding& operator=(const Embedding&) = delete;

  const Region& region() const { return region_; }
  const Frame& frame() const { return frame_; }
  BondedTerms& bonded_terms() { return bonded_; }
  std::string ion_or_radical() const;
  // For the log: the formula, the links and the terms removed.
  std::string description() const;

  // The energy of the model's atoms and links if each were alone, in kcal/mol.
  double self_energy(Engine& engine, const glue::ModelFacts& model) const;

  // Takes the atoms as they are now, and returns the sums over all ranks.
  Tally& evaluate(Engine& engine, const Request& request, bool per_atom);
  // What the engine said of this rank's centres, and the atoms that it counts.
  const Status& status() const { return status_; }
  glue::Sites status_sites() const;

  // Of the same atoms: the members' spread in energy and in force, as [site][2].
  std::vector<std::array<double, 2>> spreads(Engine& engine, Request request);

 private:
  std::string name_site(int site) const;

  LAMMPS* lmp_;
  Region region_;
  Words symbols_;  // [site]
  PairTerms pairs_;
  std::vector<Link> links_;
  BondedTerms bonded_;
  CappedRegion capped_;
  Frame frame_;
  Tally tally_;
  Status status_;
};

}  // namespace ani::region
