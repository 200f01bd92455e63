#pragma once

#include <map>
#include <string>

#include "model/model_user.h"

namespace ani::glue {

// fix gcmc and fix widom take a molecule's own energy from their keyword intra_energy, and as 0 without it.
// That suits a rigid classical molecule, but a model gives every molecule an energy. This fills it in.
class Insertions {
 public:
  Insertions(LAMMPS* lmp, const Reporter& reporter) : lmp_(lmp), reporter_(reporter) {}
  Insertions(const Insertions&) = delete;
  Insertions& operator=(const Insertions&) = delete;
  ~Insertions() { take_back(); }

  // At the start of a run. Every rank must call it.
  void give_molecule_energies(ModelUser& style);

 private:
  void take_back();

  LAMMPS* lmp_;
  const Reporter& reporter_;
  std::map<std::string, double> given_;  // by the fix's ID
};

}  // namespace ani::glue
