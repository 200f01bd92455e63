// The exchange for atoms, lists and forces that lie in Kokkos views.
#pragma once

#include <map>
#include <utility>

#include "atom_kokkos.h"
#include "atom_masks.h"
#include "device_rows.h"
#include "device_short_list.h"
#include "exchange/exchange.h"
#include "force.h"
#include "kokkos_compat.h"
#include "kokkos_model.h"
#include "neigh_list_kokkos.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "pair.h"

namespace ani::kokkos {

template <class Space>
class KokkosExchange : public glue::Exchange {
 public:
  using Exchange::Exchange;

  void request_list() override {
    device_short_lists_.clear();
    LAMMPS_NS::NeighRequest* request = request_from_lammps();
    request->set_kokkos_device(std::is_same_v<Space, LMPDeviceType>);
    request->set_kokkos_host(!std::is_same_v<Space, LMPDeviceType>);
  }

  void sync_host() override {
    atoms().sync(LAMMPS_NS::Host, X_MASK | IMAGE_MASK | TYPE_MASK | TAG_MASK | MASK_MASK | Q_MASK |
                                      RMASS_MASK | SPECIAL_MASK | BOND_MASK | ANGLE_MASK | DIHEDRAL_MASK |
                                      IMPROPER_MASK);
    if (atoms().map_style == LAMMPS_NS::Atom::MAP_ARRAY)
      atoms().k_map_array.sync_host();  // the hash syncs itself
  }

  Neighborhood host_neighborhood() override {
    atoms().sync(LAMMPS_NS::Host, X_MASK | TYPE_MASK);
    Neighborhood host = Exchange::host_neighborhood();
    if (std::exchange(host_list_rebuilds_, host.list.rebuilds) != host.list.rebuilds) {
      host_centres_ = on_host(list().d_ilist);
      host_counts_ = on_host(list().d_numneigh);
      host_table_ = on_host(list().d_neighbors);
    }
    host.centres = host_centres_.data();
    host.list.counts = host_counts_.data();
    host.list.rows = nullptr;
    host.list.table = strided(host_table_);
    return host;
  }

  // LAMMPS reads per-atom energies and virials on the host. On any other step, no per-atom array goes there.
  Results add_results(Engine& engine, const Request& request, const glue::AtomTargets& targets) override {
    if (!engine_takes_views() || request.atom_energies || request.atom_virials || request.centroid_virials) {
      return Exchange::add_results(engine, request, targets);
    }
    Results totals = evaluate_on_device(engine, request);
    if (!request.forces) return totals;

    int rows_to_add = atom_count();
    if (lmp_->force->newton_pair == 0) {
      rows_to_add = atoms().nlocal;
      forces_are_on_device_ = true;
      Exchange::sum_ghosts(forces_);
      if (!std::exchange(forces_are_on_device_, false)) device_forces_.upload(forces_.row(0), rows_to_add);
    }
    device_forces_.add_to(atoms().k_f.template view<Space>(), rows_to_add);
    return totals;
  }

  // Reverse communication on the device. With `comm host` or `comm_style tiled`, LAMMPS calls the host's
  // methods wherever the forces are.

  DeviceRows<Space, 3>& device_forces() { return device_forces_; }

  int pack_reverse(int count, int first, double* buffer) override {
    bring_forces_to_host();
    return Exchange::pack_reverse(count, first, buffer);
  }

  void unpack_reverse(int count, const int* indices, const double* buffer) override {
    bring_forces_to_host();
    Exchange::unpack_reverse(count, indices, buffer);
  }

 private:
  using HostTable =
      Kokkos::View<const int**, typename ArrayTypes<Space>::t_neighbors_2d::array_layout, Kokkos::HostSpace>;

  // The view itself, if it is there already.
  template <class View>
  static auto on_host(const View& view) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  }

  LAMMPS_NS::AtomKokkos& atoms() const { return *static_cast<LAMMPS_NS::AtomKokkos*>(lmp_->atom); }
  const auto& list() const { return *static_cast<LAMMPS_NS::NeighListKokkos<Space>*>(list_); }
  int atom_count() const { return atoms().nlocal + atoms().nghost; }
  bool engine_takes_views() const { return Placement<Space>(model().options()).takes_views(); }

  Neighborhood device_neighborhood() {
    const auto x = atoms().k_x.template view<Space>();
    Neighborhood device = empty_neighborhood();
    device.memory = Memory::device;
    device.stream = is_gpu<Space> ? gpu_stream() : nullptr;
    if constexpr (holds_doubles<decltype(x)>) {
      device.positions = strided(x);
    } else {
      device.positions = device_positions_.converted(x, device.atom_count);
    }
    device.types = atoms().k_type.template view<Space>().data();
    device.centres = list().d_ilist.data();
    device.list.counts = list().d_numneigh.data();
    device.list.table = strided(list().d_neighbors);
    const auto own = device_short_lists_.find(model().facts().network_cutoff);
    if (own != device_short_lists_.end()) own->second.attach_to(device);
    return device;
  }

  void trim_list(double cutoff, double skin) override {
    if (!engine_takes_views()) return Exchange::trim_list(cutoff, skin);
    device_short_lists_[cutoff].trim(device_neighborhood(), list().d_neighbors, cutoff, skin);
  }

  // These values are on the host.
  void fill_ghosts(double* values) override {
    auto& space = std::get<LAMMPS_NS::Pair*>(owner_)->execution_space;
    const auto own = std::exchange(space, LAMMPS_NS::Host);
    Exchange::fill_ghosts(values);
    space = own;
  }

  Results evaluate_on_device(Engine& engine, const Request& request) {
    Results results;
    if (request.forces) results.forces = device_forces_.view(atom_count());
    if (request.atom_energies) results.atom_energies = device_energies_.view(atom_count()).data;
    if (request.atom_virials) results.atom_virials = device_virials_.view(atom_count());
    if (request.centroid_virials) results.centroid_virials = device_centroid_virials_.view(atom_count());
    run(engine, device_neighborhood(), request, results);
    return results;
  }

  void evaluate(Engine& engine, const Request& request, Results& results) override {
    if (!engine_takes_views()) return Exchange::evaluate(engine, request, results);
    Results totals = evaluate_on_device(engine, request);
    if (request.forces) device_forces_.download(results.forces.data, atom_count());
    if (request.atom_energies) device_energies_.download(results.atom_energies, atom_count());
    if (request.atom_virials) device_virials_.download(results.atom_virials.data, atom_count());
    if (request.centroid_virials)
      device_centroid_virials_.download(results.centroid_virials.data, atom_count());
    results.energy = totals.energy;
    results.virial = totals.virial;
    results.member_energies = std::move(totals.member_energies);
    results.status = totals.status;
  }

  void add_forces(int count) override {
    device_forces_.upload(forces_.row(0), count);
    device_forces_.add_to(atoms().k_f.template view<Space>(), count);
  }

  // These rows are on the host.
  void sum_ghosts(glue::AtomRows& rows) override {
    int& on_device = std::get<LAMMPS_NS::Pair*>(owner_)->reverse_comm_device;
    on_device = 0;
    Exchange::sum_ghosts(rows);
    on_device = 1;
  }

  void bring_forces_to_host() {
    if (!std::exchange(forces_are_on_device_, false)) return;
    device_forces_.download(forces_.view(atom_count()).data, atom_count());
  }

  bool forces_are_on_device_ = false;      // during reverse communication
  DeviceRows<Space, 3> device_positions_;  // if LAMMPS's are floats
  DeviceRows<Space, 3> device_forces_;
  DeviceRows<Space, 1> device_energies_;
  DeviceRows<Space, 6> device_virials_;
  DeviceRows<Space, 9> device_centroid_virials_;
  std::map<double, DeviceShortList<Space>> device_short_lists_;  // by cutoff

  Kokkos::View<const int*, Kokkos::HostSpace> host_centres_, host_counts_;
  HostTable host_table_;
  std::int64_t host_list_rebuilds_ = -1;
};

}  // namespace ani::kokkos
