#include "pair_ani_torch.h"

#include "atom.h"
#include "hop_exchange.h"
#include "memory.h"
#include "torch_model.h"

using namespace ani::glue;

namespace LAMMPS_NS {

PairANITorch::PairANITorch(LAMMPS* lmp) : PairANI(lmp, "ani/torch", std::make_unique<TorchModel>(lmp)) {
  use_exchange<HopExchange>();
  ghostneigh = 1;  // a hybrid copies it before any model is known
}

PairANITorch::~PairANITorch() { memory->destroy(cutghost); }

double PairANITorch::init_one(int i, int j) {
  if (cutghost == nullptr) memory->create(cutghost, atom->ntypes + 1, atom->ntypes + 1, "pair:cutghost");
  return cutghost[i][j] = cutghost[j][i] = PairANI::init_one(i, j);
}

}  // namespace LAMMPS_NS
