#include "pair_ani_kokkos.h"

#include <utility>

#include "ani/startup_check.h"
#include "atom_kokkos.h"
#include "atom_masks.h"
#include "error.h"
#include "force.h"
#include "kokkos.h"
#include "kokkos_styles.h"
#include "neigh_list_kokkos.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "portable_engine.h"
#include "update.h"

using ani::glue::AtomRows;
using ani::glue::EngineName;

namespace LAMMPS_NS {
namespace {

template <class Space>
constexpr bool is_gpu = !std::is_same_v<Space, LMPHostType>;

#ifdef KOKKOS_ENABLE_CUDA
constexpr bool gpu_is_cuda = true;
void* gpu_stream() { return Kokkos::Cuda().cuda_stream(); }
#else
constexpr bool gpu_is_cuda = false;
void* gpu_stream() { return nullptr; }
#endif

// The view itself, if it is there already.
template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

}  // namespace

template <class DeviceType>
PairANIKokkos<DeviceType>::PairANIKokkos(LAMMPS* lmp) : PairANI(lmp, "ani/kk") {
  if (lmp->kokkos == nullptr) error->all(FLERR, "Pair style ani/kk needs KOKKOS: start LAMMPS with '-k on'");
  kokkosable = reverse_comm_device = 1;
  atomKK = static_cast<AtomKokkos*>(atom);
  execution_space = ani::kokkos::lammps_space<DeviceType>();
  datamask_read = X_MASK | TYPE_MASK | F_MASK | ENERGY_MASK | VIRIAL_MASK;
  datamask_modify = F_MASK | ENERGY_MASK | VIRIAL_MASK;
}

// Set-up

template <class DeviceType>
ani::EngineChoice PairANIKokkos<DeviceType>::create_engine(const ani::EngineOptions& options) {
  const EngineName name = ani_options().engine;
  const bool on_gpu =
      is_gpu<DeviceType> && options.device != ani::Device::cpu && name != EngineName::reference;
  const bool lacks_tuned = on_gpu && !(gpu_is_cuda && ANI_HAVE_CUDA);

  if (name != EngineName::portable && !lacks_tuned) {
    engine_takes_views_ = on_gpu;
    ani::EngineOptions placed = options;
    if (on_gpu) placed.gpu = Kokkos::device_id();
    if (options.device == ani::Device::automatic)
      placed.device = on_gpu ? ani::Device::cuda : ani::Device::cpu;
    return PairANI::create_engine(placed);
  }

  if (options.device == ani::Device::cuda && !(on_gpu && gpu_is_cuda)) {
    throw ani::Error(std::string("'device cuda' cannot be met, since this style runs on Kokkos's ") +
                     DeviceType::name() + " back end. Leave that keyword out");
  }
  engine_takes_views_ = on_gpu == is_gpu<DeviceType>;
  auto portable = ani::make_portable_engine(potential(), options.precision,
                                            on_gpu ? ani::Memory::device : ani::Memory::host);
  ani::check_against_reference(*portable, potential(), options.precision);
  return {std::move(portable),
          name == EngineName::tuned ? "this build has no tuned engine for that back end" : ""};
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::request_list() {
  NeighRequest* request = neighbor->add_request(this, NeighConst::REQ_FULL);
  request->set_kokkos_device(std::is_same_v<DeviceType, LMPDeviceType>);
  request->set_kokkos_host(!std::is_same_v<DeviceType, LMPDeviceType>);
}

// What the engines read

template <class DeviceType>
ani::Neighborhood PairANIKokkos<DeviceType>::device_neighborhood() {
  const auto& views = *static_cast<NeighListKokkos<DeviceType>*>(list);
  const auto x = atomKK->k_x.view<DeviceType>();
  ani::Neighborhood atoms = empty_neighborhood();
  atoms.memory = ani::Memory::device;
  atoms.stream = is_gpu<DeviceType> ? gpu_stream() : nullptr;
  if constexpr (ani::kokkos::holds_doubles<decltype(x)>) {
    atoms.positions = ani::kokkos::strided(x);
  } else {
    atoms.positions = device_positions_.converted(x, atoms.atom_count);
  }
  atoms.types = atomKK->k_type.view<DeviceType>().data();
  atoms.centres = views.d_ilist.data();
  atoms.list.counts = views.d_numneigh.data();
  atoms.list.table = ani::kokkos::strided(views.d_neighbors);
  return atoms;
}

template <class DeviceType>
ani::Neighborhood PairANIKokkos<DeviceType>::host_neighborhood() {
  atomKK->sync(Host, X_MASK | TYPE_MASK);
  ani::Neighborhood atoms = PairANI::host_neighborhood();
  // A set-up's checks come here before its build has been counted.
  if (std::exchange(host_list_rebuilds_, atoms.list.rebuilds) != atoms.list.rebuilds ||
      update->setupflag != 0) {
    const auto& views = *static_cast<NeighListKokkos<DeviceType>*>(list);
    host_centres_ = on_host(views.d_ilist);
    host_counts_ = on_host(views.d_numneigh);
    host_table_ = on_host(views.d_neighbors);
  }
  atoms.centres = host_centres_.data();
  atoms.list.counts = host_counts_.data();
  atoms.list.rows = nullptr;
  atoms.list.table = ani::kokkos::strided(host_table_);
  return atoms;
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::sync_host() {
  atomKK->sync(Host, X_MASK | TYPE_MASK | TAG_MASK | Q_MASK | SPECIAL_MASK);
  if (atom->map_style == Atom::MAP_ARRAY) atomKK->k_map_array.sync_host();  // the hash syncs itself
}

// The timestep

// Monte Carlo fixes call this directly, with none of the integrator's syncs around it.
template <class DeviceType>
void PairANIKokkos<DeviceType>::compute(int eflag, int vflag) {
  atomKK->sync(execution_space, datamask_read);
  PairANI::compute(eflag, vflag);
  atomKK->modified(execution_space, datamask_modify);
}

template <class DeviceType>
ani::Results PairANIKokkos<DeviceType>::evaluate_on_device(const ani::Request& request) {
  const ani::Neighborhood atoms = device_neighborhood();
  ani::Results results;
  if (request.forces) results.forces = device_forces_.view(atoms.atom_count);
  if (request.atom_energies) results.atom_energies = device_energies_.view(atoms.atom_count).data;
  if (request.atom_virials) results.atom_virials = device_virials_.view(atoms.atom_count);
  if (request.centroid_virials) results.centroid_virials = device_centroid_virials_.view(atoms.atom_count);
  run_engine(atoms, request, results);
  return results;
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::evaluate(const ani::Request& request, ani::Results& results) {
  if (!engine_takes_views_) return PairANI::evaluate(request, results);
  ani::Results totals = evaluate_on_device(request);
  const int atom_count = atom->nlocal + atom->nghost;
  if (request.forces) device_forces_.download(results.forces.data, atom_count);
  if (request.atom_energies) device_energies_.download(results.atom_energies, atom_count);
  if (request.atom_virials) device_virials_.download(results.atom_virials.data, atom_count);
  if (request.centroid_virials) device_centroid_virials_.download(results.centroid_virials.data, atom_count);
  results.energy = totals.energy;
  results.virial = totals.virial;
  results.member_energies = std::move(totals.member_energies);
  results.status = totals.status;
}

// LAMMPS reads per-atom energies and virials on the host. On any other step, no per-atom array goes there.
template <class DeviceType>
ani::Results PairANIKokkos<DeviceType>::add_atom_results(const ani::Request& request) {
  if (!engine_takes_views_ || request.atom_energies || request.atom_virials || request.centroid_virials) {
    return PairANI::add_atom_results(request);
  }
  ani::Results totals = evaluate_on_device(request);
  if (!request.forces) return totals;

  int rows_to_add = atom->nlocal + atom->nghost;
  if (force->newton_pair == 0) {
    rows_to_add = atom->nlocal;
    forces_are_on_device_ = true;
    PairANI::sum_ghosts(forces_);
    if (!std::exchange(forces_are_on_device_, false)) device_forces_.upload(forces_.row(0), rows_to_add);
  }
  device_forces_.add_to(atomKK->k_f.view<DeviceType>(), rows_to_add);
  return totals;
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::add_forces(const AtomRows& rows, int atom_count) {
  device_forces_.upload(rows.row(0), atom_count);
  device_forces_.add_to(atomKK->k_f.view<DeviceType>(), atom_count);
}

// Reverse communication

template <class DeviceType>
void PairANIKokkos<DeviceType>::sum_ghosts(AtomRows& rows) {
  reverse_comm_device = 0;
  PairANI::sum_ghosts(rows);
  reverse_comm_device = 1;
}

template <class DeviceType>
int PairANIKokkos<DeviceType>::pack_reverse_comm_kokkos(int count, int first,
                                                        ani::kokkos::CommBuffer& buffer) {
  return device_forces_.pack(count, first, buffer.view<DeviceType>());
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::unpack_reverse_comm_kokkos(int count, DAT::tdual_int_1d atoms,
                                                           ani::kokkos::CommBuffer& buffer) {
  device_forces_.add_unpacked(count, atoms.view<DeviceType>(), buffer.view<DeviceType>());
}

// With `comm host` or `comm_style tiled`, LAMMPS calls the host's methods wherever the forces are.
template <class DeviceType>
void PairANIKokkos<DeviceType>::bring_forces_to_host() {
  if (!std::exchange(forces_are_on_device_, false)) return;
  const int atom_count = atom->nlocal + atom->nghost;
  device_forces_.download(forces_.view(atom_count).data, atom_count);
}

template <class DeviceType>
int PairANIKokkos<DeviceType>::pack_reverse_comm(int count, int first, double* buffer) {
  bring_forces_to_host();
  return PairANI::pack_reverse_comm(count, first, buffer);
}

template <class DeviceType>
void PairANIKokkos<DeviceType>::unpack_reverse_comm(int count, int* atoms, double* buffer) {
  bring_forces_to_host();
  PairANI::unpack_reverse_comm(count, atoms, buffer);
}

template class PairANIKokkos<LMPDeviceType>;
#ifdef LMP_KOKKOS_GPU
template class PairANIKokkos<LMPHostType>;
#endif

void* create_pair_ani_kokkos_device(void* lmp) {
  return static_cast<Pair*>(new PairANIKokkos<LMPDeviceType>(static_cast<LAMMPS*>(lmp)));
}

void* create_pair_ani_kokkos_host(void* lmp) {
  return static_cast<Pair*>(new PairANIKokkos<LMPHostType>(static_cast<LAMMPS*>(lmp)));
}

}  // namespace LAMMPS_NS
