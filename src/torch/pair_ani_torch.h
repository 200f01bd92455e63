#pragma once

#include "hop_exchange.h"
#include "pair_ani.h"

namespace LAMMPS_NS {

// pair_style ani/torch: a TorchScript edge model.
class PairANITorch : public PairANI {
 public:
  explicit PairANITorch(LAMMPS* lmp);
  ~PairANITorch() override;

  double init_one(int i, int j) override;
  int pack_forward_comm(int count, int* atoms, double* buffer, int, int*) override;
  void unpack_forward_comm(int count, int first, double* buffer) override;

 private:
  ani::glue::HopExchange& hops_;
};

}  // namespace LAMMPS_NS
