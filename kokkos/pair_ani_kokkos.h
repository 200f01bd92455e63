#ifdef PAIR_CLASS
// clang-format off
PairStyle(ani/kk,PairANIKokkos<LMPDeviceType>);
PairStyle(ani/kk/device,PairANIKokkos<LMPDeviceType>);
PairStyle(ani/kk/host,PairANIKokkos<LMPHostType>);
// clang-format on
#else

#ifndef LMP_PAIR_ANI_KOKKOS_H
#define LMP_PAIR_ANI_KOKKOS_H

#include "kokkos_compat.h"
#include "pair_ani.h"

namespace ani::kokkos {
template <class Space>
class KokkosExchange;
}

namespace LAMMPS_NS {

// pair_style ani/kk: pair_style ani, with the atoms, the list and the forces in Kokkos views.
template <class DeviceType>
class PairANIKokkos : public PairANI, public KokkosBase {
 public:
  explicit PairANIKokkos(LAMMPS* lmp);

  void compute(int eflag, int vflag) override;

  int pack_reverse_comm_kokkos(int count, int first, ani::kokkos::CommBuffer& buffer) override;
  void unpack_reverse_comm_kokkos(int count, DAT::tdual_int_1d atoms,
                                  ani::kokkos::CommBuffer& buffer) override;

 private:
  ani::kokkos::KokkosExchange<DeviceType>& views_;
};

}  // namespace LAMMPS_NS

#endif
#endif
