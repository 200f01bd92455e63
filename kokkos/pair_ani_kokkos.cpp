#include "pair_ani_kokkos.h"

#include "error.h"
#include "kokkos_exchange.h"
#include "kokkos_styles.h"

using ani::kokkos::CommBuffer;
using ani::kokkos::KokkosExchange;
using ani::kokkos::KokkosModel;

namespace LAMMPS_NS {

template <class DeviceType>
PairANIKokkos<DeviceType>::PairANIKokkos(LAMMPS* lmp)
    : PairANI(lmp, "ani/kk", std::make_unique<KokkosModel<DeviceType>>(lmp)),
      views_(use_exchange<KokkosExchange<DeviceType>>()) {
  if (lmp->kokkos == nullptr) error->all(FLERR, "Pair style ani/kk needs KOKKOS: start LAMMPS with '-k on'");
  kokkosable = reverse_comm_device = 1;
  atomKK = static_cast<AtomKokkos*>(atom);
  execution_space = ani::kokkos::lammps_space<DeviceType>();
  datamask_read = X_MASK | TYPE_MASK | F_MASK | ENERGY_MASK | VIRIAL_MASK;
  datamask_modify = F_MASK | ENERGY_MASK | VIRIAL_MASK;
}

// Monte Carlo fixes call this directly, with none of the integrator's syncs around it.
template <class DeviceType>
void PairANIKokkos<DeviceType>::compute(int eflag, int vflag) {
  atomKK->sync(execution_space, datamask_read);
  PairANI::compute(eflag, vflag);
  atomKK->modified(execution_space, datamask_modify);
}

template <class DeviceType>
int PairANIKokkos<DeviceType>::pack_reverse_comm_kokkos(int count, int first, CommBuffer& buffer) {
  return views_.device_forces().pack(count, first, buffer.view<DeviceType>());
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::unpack_reverse_comm_kokkos(int count, DAT::tdual_int_1d atoms,
                                                           CommBuffer& buffer) {
  views_.device_forces().add_unpacked(count, atoms.view<DeviceType>(), buffer.view<DeviceType>());
}

template class PairANIKokkos<LMPDeviceType>;
#ifdef LMP_KOKKOS_GPU
template class PairANIKokkos<LMPHostType>;
#endif

}  // namespace LAMMPS_NS

namespace ani::glue {

using LAMMPS_NS::Pair;
using LAMMPS_NS::PairANIKokkos;

void* create_pair_ani_kokkos_device(void* lmp) {
  return static_cast<Pair*>(new PairANIKokkos<LMPDeviceType>(static_cast<LAMMPS*>(lmp)));
}

void* create_pair_ani_kokkos_host(void* lmp) {
  return static_cast<Pair*>(new PairANIKokkos<LMPHostType>(static_cast<LAMMPS*>(lmp)));
}

std::unique_ptr<NativeModel> make_kokkos_model(LAMMPS* lmp) {
  return std::make_unique<KokkosModel<LMPDeviceType>>(lmp);
}

}  // namespace ani::glue
