// lammps-ani's pair_style line: CUTOFF MODEL cpu|cuda [MEMBERS [cuaev|pyaev [full|half [single|double]]]]
// Our keywords `allow` and `reference` may follow it.
#pragma once

#include <string>

#include "ani/words.h"

namespace ani::glue {

bool is_legacy_line(const Words& words);

struct LegacyLine {
  std::string model;
  double cutoff;
  Words keywords;  // that mean the same as the rest of the line
};

// Throws ani::Error.
LegacyLine read_legacy_line(const Words& line_and_keywords);

}  // namespace ani::glue
