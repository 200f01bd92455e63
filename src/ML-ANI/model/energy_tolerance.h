#pragma once

#include "model/model_user.h"

namespace ani::glue {

// LAMMPS takes minimize's energy tolerance relative to the total energy, which is nearly all self energy, so
// a usual value would stop it at once. This shrinks it to what it would be under `reference isolated`.
class EnergyTolerance {
 public:
  // Every rank must call it on every evaluation. Of several styles with models, the first acts for all.
  void update(LAMMPS* lmp, const ModelUser& caller);

 private:
  double given_ = 0, written_ = -1;
  double self_energy_ = 0;
};

// What these atoms would have if each were alone, in the run's units. Every rank must call it.
double energy_of_lone_atoms(LAMMPS* lmp, const ModelParts& parts);

}  // namespace ani::glue
