#include "exchange/exchange.h"

#include <algorithm>
#include <utility>

#include "atom.h"
#include "comm.h"
#include "force.h"
#include "host/queries.h"
#include "host/substitute.h"
#include "neigh_list.h"
#include "neighbor.h"

namespace ani::glue {

void Exchange::request_list() {
  searches_itself_ = owner_ == Owner(lmp_->force->pair) && list_is_all_near_pairs(*lmp_);
  if (!searches_itself_) request_from_lammps();
}

LAMMPS_NS::NeighRequest* Exchange::request_from_lammps() {
  LAMMPS_NS::NeighRequest* request = std::visit(
      [&](auto* owner) { return lmp_->neighbor->add_request(owner, LAMMPS_NS::NeighConst::REQ_FULL); },
      owner_);
  bonded_neighbors_.ask(lmp_, *request);
  return request;
}

void Exchange::use_list(LAMMPS_NS::NeighList* list) {
  list_ = list;
  bonded_neighbors_.keep(lmp_);
}

void Exchange::plan_lists(double cutoff, const std::vector<double>& others) {
  constexpr double worth_trimming = 0.9;
  cutoff_ = cutoff;
  short_lists_.clear();
  for (const double other : others) {
    if (other > 0 && other < worth_trimming * cutoff) short_lists_[other];
  }
  builds_seen_ = -1;
}

void Exchange::trim_list(double cutoff, double skin) {
  short_lists_[cutoff].trim(host_neighborhood(), cutoff + skin, lmp_->comm->nthreads);
}

// Neither counter is enough alone: every set-up zeroes ncalls, and a build may pass without a call here.
bool Exchange::notice_rebuild() {
  const LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  const bool is_new = std::exchange(builds_seen_, neighbor.ncalls) != neighbor.ncalls || neighbor.ago == 0;
  if (!is_new) return false;
  ++list_rebuilds_;
  if (searches_itself_) {
    reporter_.refuse_in_step(failure_of(
        [&] { own_list_.search(host_neighborhood(), cutoff_ + neighbor.skin, lmp_->comm->nthreads); }));
  }
  for (const auto& entry : short_lists_) trim_list(entry.first, neighbor.skin);
  return true;
}

Neighborhood Exchange::empty_neighborhood() {
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  Neighborhood atoms;
  atoms.atom_count = atom.nlocal + atom.nghost;
  atoms.owned_count = atom.nlocal;
  atoms.type_count = atom.ntypes + 1;
  atoms.element_of_type = model_.map->element_of_type().data();
  atoms.centre_count = searches_itself_ ? atom.nlocal : list_->inum;
  atoms.list.index_mask = NEIGHMASK;
  atoms.list.rebuilds = list_rebuilds_;
  atoms.exchange = this;
  return atoms;
}

Neighborhood Exchange::host_neighborhood() {
  Neighborhood atoms = empty_neighborhood();
  atoms.positions = {atoms.atom_count > 0 ? lmp_->atom->x[0] : nullptr, 3};
  atoms.types = lmp_->atom->type;
  atoms.centres = searches_itself_ ? own_list_.centres() : list_->ilist;
  atoms.list.counts = searches_itself_ ? own_list_.view().counts : list_->numneigh;
  atoms.list.rows = searches_itself_ ? own_list_.view().rows : list_->firstneigh;
  if (const auto entry = short_lists_.find(model().facts().network_cutoff); entry != short_lists_.end()) {
    atoms.short_cutoff = entry->first;
    atoms.short_list = entry->second.view();
  }
  return atoms;
}

void Exchange::run(Engine& engine, const Neighborhood& atoms, const Request& request,
                   Results& results) const {
  reporter_.refuse_in_step(failure_of([&] { engine.compute(atoms, request, results); }));
}

void Exchange::evaluate(Engine& engine, const Request& request, Results& results) {
  run(engine, host_neighborhood(), request, results);
}

Results Exchange::evaluate_into_rows(Engine& engine, const Request& request) {
  const int atom_count = lmp_->atom->nlocal + lmp_->atom->nghost;
  Results results;
  if (request.forces) results.forces = forces_.view(atom_count);
  if (request.atom_energies) results.atom_energies = energies_.view(atom_count).data;
  if (request.atom_virials) results.atom_virials = virials_.view(atom_count);
  if (request.centroid_virials) results.centroid_virials = centroid_virials_.view(atom_count);
  evaluate(engine, request, results);
  return results;
}

Results Exchange::whole_results(Engine& engine, const Request& request) {
  Results results = evaluate_into_rows(engine, request);
  if (request.forces) sum_ghosts(forces_);
  if (request.atom_virials) sum_ghosts(virials_);
  if (request.centroid_virials) sum_ghosts(centroid_virials_);
  return results;
}

// fix gcmc tries a molecule's removal by taking its atoms out of all groups but one, which it excludes from
// the group "all". They then still see each other, so their energy must be left out here.
Results Exchange::trial_results(Engine& engine, Request request) {
  request.atom_energies = true;
  Results results = evaluate_into_rows(engine, request);
  sync_host();
  constexpr int group_all = 1;
  for (int i = 0; i < lmp_->atom->nlocal; ++i) {
    if ((lmp_->atom->mask[i] & group_all) == 0) results.energy -= results.atom_energies[i];
  }
  return results;
}

Results Exchange::add_results(Engine& engine, const Request& request, const AtomTargets& targets) {
  // With newton on, LAMMPS brings the ghosts' shares home itself.
  const bool newton = lmp_->force->newton_pair != 0;
  Results results = newton ? evaluate_into_rows(engine, request) : whole_results(engine, request);
  const int owned = lmp_->atom->nlocal, rows = owned + (newton ? lmp_->atom->nghost : 0);
  if (rows == 0) return results;

  const int threads = lmp_->comm->nthreads;
  if (request.forces) add_forces(rows);
  if (request.atom_energies) energies_.add_to(targets.energies, owned, threads);
  if (request.atom_virials) virials_.add_to(targets.virials[0], rows, threads);
  if (request.centroid_virials) centroid_virials_.add_to(targets.centroid_virials[0], rows, threads);
  return results;
}

Results Exchange::add_results_of(const MappedModel& other, Engine& engine, const Request& request) {
  const Substitute model(model_, other);
  return add_results(engine, request, {});
}

Results Exchange::whole_results_of(const MappedModel& other, Engine& engine, const Request& request) {
  const Substitute model(model_, other);
  return whole_results(engine, request);
}

void Exchange::add_forces(int atom_count) {
  forces_.add_to(lmp_->atom->f[0], atom_count, lmp_->comm->nthreads);
}

void Exchange::sum_ghosts(AtomRows& rows) {
  rows_in_transit_ = &rows;
  std::visit([&](auto* owner) { lmp_->comm->reverse_comm(owner, rows.width()); }, owner_);
}

void Exchange::fill_ghosts(double* values) {
  values_in_transit_ = values;
  std::visit([&](auto* owner) { lmp_->comm->forward_comm(owner); }, owner_);
}

int Exchange::pack_forward(int count, const int* atoms, double* buffer) const {
  for (int index = 0; index < count; ++index) buffer[index] = values_in_transit_[atoms[index]];
  return count;
}

void Exchange::unpack_forward(int count, int first, const double* buffer) {
  std::copy_n(buffer, count, values_in_transit_ + first);
}

int Exchange::pack_reverse(int count, int first, double* buffer) {
  return rows_in_transit_->pack(count, first, buffer);
}

void Exchange::unpack_reverse(int count, const int* atoms, const double* buffer) {
  rows_in_transit_->add_unpacked(count, atoms, buffer);
}

std::size_t Exchange::memory_bytes() const {
  std::size_t bytes = forces_.bytes() + energies_.bytes() + virials_.bytes() + centroid_virials_.bytes();
  for (const auto& entry : short_lists_) bytes += entry.second.memory_bytes();
  return bytes + own_list_.memory_bytes();
}

}  // namespace ani::glue
