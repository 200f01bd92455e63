// The two files of fix ani/species.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "species/molecules.h"
#include "species/record_file.h"
#include "species/settings.h"

namespace LAMMPS_NS {
class LAMMPS;
}

namespace ani::species {

using SpeciesCounts = std::map<std::string, std::int64_t>;  // by formula

// The counts of all ranks. Every rank must call it.
SpeciesCounts count_species(LAMMPS_NS::LAMMPS* lmp, const Molecules& molecules);

std::int64_t count_molecules(const SpeciesCounts& species);

// The first rank holds the files. Every rank must call all but save(), and failures throw on all.
class Report {
 public:
  Report(LAMMPS_NS::LAMMPS* lmp, const Settings& settings);

  void save(std::ostream& state) const;
  void resume(std::istream& state);

  // Until then the files stay as they were found. Returns notes for the log.
  std::vector<std::string> start();

  void write(std::int64_t step, const SpeciesCounts& species, const Molecules& molecules);

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  bool wants_reactions_;
  std::vector<RecordFile> files_;  // the species, then perhaps the reactions
};

}  // namespace ani::species
