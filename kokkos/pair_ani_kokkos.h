#ifdef PAIR_CLASS
// clang-format off
PairStyle(ani/kk,PairANIKokkos<LMPDeviceType>);
PairStyle(ani/kk/device,PairANIKokkos<LMPDeviceType>);
PairStyle(ani/kk/host,PairANIKokkos<LMPHostType>);
// clang-format on
#else

#ifndef LMP_PAIR_ANI_KOKKOS_H
#define LMP_PAIR_ANI_KOKKOS_H

#include "device_rows.h"
#include "kokkos_compat.h"
#include "pair_ani.h"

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
  int pack_reverse_comm(int count, int first, double* buffer) override;
  void unpack_reverse_comm(int count, int* atoms, double* buffer) override;

 protected:
  ani::EngineChoice create_engine(const ani::EngineOptions& options) override;
  void request_list() override;
  void sync_host() override;
  ani::Neighborhood host_neighborhood() override;
  void evaluate(const ani::Request& request, ani::Results& results) override;
  ani::Results add_atom_results(const ani::Request& request) override;
  void add_forces(const ani::glue::AtomRows& rows, int atom_count) override;
  void sum_ghosts(ani::glue::AtomRows& rows) override;

 private:
  template <int width>
  using Rows = ani::kokkos::DeviceRows<DeviceType, width>;
  using HostTable = Kokkos::View<const int**, typename ArrayTypes<DeviceType>::t_neighbors_2d::array_layout,
                                 Kokkos::HostSpace>;

  ani::Neighborhood device_neighborhood();
  ani::Results evaluate_on_device(const ani::Request& request);
  void bring_forces_to_host();

  bool engine_takes_views_ = false;    // else it works in host memory
  bool forces_are_on_device_ = false;  // during reverse communication

  Rows<3> device_positions_;  // if LAMMPS's are floats
  Rows<3> device_forces_;
  Rows<1> device_energies_;
  Rows<6> device_virials_;
  Rows<9> device_centroid_virials_;

  Kokkos::View<const int*, Kokkos::HostSpace> host_centres_, host_counts_;
  HostTable host_table_;
  std::int64_t host_list_rebuilds_ = -1;
};

}  // namespace LAMMPS_NS

#endif
#endif
