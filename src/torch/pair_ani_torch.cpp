#include "pair_ani_torch.h"

#include "atom.h"
#include "memory.h"
#include "torch_model.h"

using namespace ani::glue;

namespace LAMMPS_NS {

PairANITorch::PairANITorch(LAMMPS* lmp)
    : PairANI(lmp, "ani/torch", std::make_unique<TorchModel>(lmp)), hops_(use_exchange<HopExchange>()) {
  ghostneigh = comm_forward = 1;  // a hybrid copies these before any model is known
}

PairANITorch::~PairANITorch() { memory->destroy(cutghost); }

double PairANITorch::init_one(int i, int j) {
  if (cutghost == nullptr) memory->create(cutghost, atom->ntypes + 1, atom->ntypes + 1, "pair:cutghost");
  return cutghost[i][j] = cutghost[j][i] = PairANI::init_one(i, j);
}

int PairANITorch::pack_forward_comm(int count, int* atoms, double* buffer, int, int*) {
  return hops_.pack_owners(count, atoms, buffer);
}

void PairANITorch::unpack_forward_comm(int count, int first, double* buffer) {
  hops_.unpack_owners(count, first, buffer);
}

}  // namespace LAMMPS_NS
