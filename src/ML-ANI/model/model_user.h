// What a style that runs a model shows to ani/check, to the fixes and to its own kind.
#pragma once

#include <vector>

#include "model/element_map.h"
#include "model/engines.h"

namespace ani::glue {

struct ModelParts {
  ModelSource& model;
  Engines& engines;
  const ElementMap& map;
  int group_bits;  // the model's atoms have an element, and one of these in their mask
  double scale;    // multiplies its energy
};

// A pair style or a fix derives from this too.
class ModelUser {
 public:
  // Every rank must call this. It loads the model if need be, and makes the host's atoms current.
  virtual ModelParts model_parts() = 0;
  // Likewise. What its atoms add to LAMMPS's potential energy merely by being there.
  virtual double self_energy() = 0;

 protected:
  ~ModelUser() = default;
};

// Those among the pair style and its sub-styles; and those, followed by the fixes.
std::vector<ModelUser*> pair_model_users(LAMMPS* lmp);
std::vector<ModelUser*> model_users(LAMMPS* lmp);

}  // namespace ani::glue
