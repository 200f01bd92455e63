// Which element each atom type is, and how long a bond between two elements may be.
#pragma once

#include <string>
#include <vector>

#include "species/settings.h"

namespace ani::species {

class BondRules {
 public:
  BondRules() = default;
  // A symbol may be NULL, or empty if it is not known. `angstrom` is that length in LAMMPS's units.
  BondRules(const std::vector<std::string>& type_symbols, const GivenCutoffs& given, double angstrom);

  // The atomic number, or zero for a type that is left out.
  static constexpr int unknown_element = -1;
  int element(int type) const { return elements_[type - 1]; }

  // No sample counts as longer than this.
  double cap(int a, int b) const { return caps_[a * stride_ + b]; }
  double longest_cap() const { return longest_cap_; }
  double cap_beyond_cutoff() const { return angstrom_; }

  // As "H-H 1.02, H-O 1.37, O-O 1.72".
  const std::string& description() const { return description_; }

 private:
  std::vector<int> elements_;  // [type - 1]
  std::vector<double> caps_;   // [element][element]
  int stride_ = 0;
  double angstrom_ = 1, longest_cap_ = 1;
  std::string description_;
};

}  // namespace ani::species
