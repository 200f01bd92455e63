#pragma once

#include "pair_ani.h"

namespace LAMMPS_NS {

// pair_style ani/torch: a TorchScript edge model.
class PairANITorch : public PairANI {
 public:
  explicit PairANITorch(LAMMPS* lmp);
  ~PairANITorch() override;

  double init_one(int i, int j) override;
};

}  // namespace LAMMPS_NS
