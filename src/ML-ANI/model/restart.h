// A pair style's record in a restart file.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "ani/words.h"
#include "host/ranks.h"

namespace ani::glue {

// What pair_coeff chose: enough to load the same model again. lammps-ani's line gives only a name and a
// cutoff, and loading fills in the rest.
struct ModelChoice {
  std::string name;  // as typed
  std::string path;  // absolute, where it was found
  std::string checksum;
  Words symbols;  // [type - 1]
  double cutoff = 0;
};

struct RestartRecord {
  Words settings;  // the arguments of pair_style
  double scale = 1;
  std::optional<ModelChoice> model;

  // For mts, and else empty.
  std::string fast_path{};
  Words held_virial{};
};

void write_record(std::FILE* file, const RestartRecord& record);

// Every rank must call this; only the first has the file. It reads lammps-ani's record too. That plugin
// writes none for a sub-style of a hybrid, which then gets the default settings. Throws ani::Error.
RestartRecord read_record(LAMMPS* lmp, std::FILE* file, bool is_substyle);

}  // namespace ani::glue
