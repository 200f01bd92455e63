// Set-ups that LAMMPS would run, but that give wrong physics. Each function looks at this rank's atoms, and
// returns a message with the cause and the fix, or nothing.
#pragma once

#include <string>

#include "ani/neighborhood.h"
#include "model/element_map.h"
#include "pointers.h"

namespace ani::glue {

class Diagnosis : private LAMMPS_NS::Pointers {
 public:
  Diagnosis(LAMMPS_NS::LAMMPS* lmp, const ElementMap& map) : Pointers(lmp), map_(map) {}

  // Errors.
  std::string bonded_neighbors_removed() const;
  std::string atoms_of_surplus_type() const;
  std::string bad_force(int centre) const;

  // Warnings.
  std::string bond_to_null_type() const;
  std::string null_type_without_style() const;
  std::string type_pair_taken_away(char* style) const;
  std::string coulomb_counted_twice(const Neighborhood& atoms, double cutoff) const;
  std::string collapsed(int first, int second) const;
  std::string loose_energy_tolerance(double energy, double kcal_in_units) const;
  std::string differences_in_single_precision() const;

 private:
  std::string name_atom(int index) const;

  template <class Visit>
  std::string first_special_pair(Visit&& visit) const;

  const ElementMap& map_;
};

}  // namespace ani::glue
