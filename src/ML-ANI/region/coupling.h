// The lambda of a mixed system: a number, or an equal-style variable. Failures throw ani::Error.
#pragma once

#include <string>

#include "ani/setup/keywords.h"
#include "host/ranks.h"

namespace ani::region {

class Coupling {
 public:
  explicit Coupling(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  Keyword keyword();
  // Every rank must call this, since a variable may communicate.
  double value() const;

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  double constant_ = 1;
  std::string variable_;
};

}  // namespace ani::region
