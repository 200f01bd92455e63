// PairANIBase's timestep. An ordinary step makes no collective call and visits the atoms once, to add forces.

#include <utility>

#include "ani_compat.h"
#include "ani_diagnosis.h"
#include "ani_queries.h"
#include "comm.h"
#include "error.h"
#include "force.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "output.h"
#include "pair_ani_base.h"
#include "update.h"

using namespace ani::glue;

namespace LAMMPS_NS {

void PairANIBase::compute(int eflag, int vflag) {
  ev_init(eflag, vflag);
  begin_step();
  const ani::Request request = step_request();
  const ani::Results totals = add_atom_results(request);
  if (eflag_global != 0) eng_vdwl += totals.energy;
  for (int component = 0; request.virial && component < 6; ++component) {
    virial[component] += totals.virial[component];
  }
  add_extras(request, totals);
  report_step();
}

void PairANIBase::begin_step() {
  if (!input_checked_) check_input();  // rerun and the phonon commands do not call setup()
  engine();
  is_trial_ = vflag_either == 0 && is_monte_carlo_trial(*lmp);
  // Neither counter is enough alone: every set-up zeroes ncalls, and a build may pass without a call here.
  const bool counted_build = std::exchange(builds_seen_, neighbor->ncalls) != neighbor->ncalls;
  if (counted_build || neighbor->ago == 0) ++list_rebuilds_;

  const bool counts_changed = checked_atoms_and_bonds_ != std::array{atom->natoms, atom->nbonds};
  const bool may_have_surplus_atoms = map_.has_surplus_types() && (counts_changed || is_trial_);
  const bool may_have_new_bonds = atom->molecular != Atom::ATOMIC && counts_changed;
  if (may_have_surplus_atoms || may_have_new_bonds) check_atoms();
}

void PairANIBase::check_atoms() {
  checked_atoms_and_bonds_ = {atom->natoms, atom->nbonds};
  sync_host();
  const Diagnosis diagnosis(lmp, map_);
  std::string fault = diagnosis.atoms_of_surplus_type();
  if (fault.empty()) fault = diagnosis.bonded_neighbors_removed();
  fault = first_message(lmp, fault);
  if (!fault.empty()) error->all(FLERR, message(fault));
}

ani::Request PairANIBase::step_request() const {
  ani::Request request;
  request.forces = !is_trial_ && !wants_energy_only(*this);
  request.virial = vflag_global != 0;
  request.atom_energies = eflag_atom != 0;
  request.atom_virials = vflag_atom != 0;
  request.centroid_virials = cvflag_atom != 0;
  request.member_energies = eflag_global != 0 && wants_member_energies_;
  request.member_count = facts_.member_count;
  request.scale = scale_ * kcal_in_units();
  return request;
}

ani::Results PairANIBase::add_atom_results(const ani::Request& request) {
  const int atom_count = atom->nlocal + atom->nghost;
  ani::Results results;
  if (request.forces) results.forces = forces_.view(atom_count);
  if (request.atom_energies) results.atom_energies = atom_energies_.view(atom_count).data;
  if (request.atom_virials) results.atom_virials = atom_virials_.view(atom_count);
  if (request.centroid_virials) results.centroid_virials = centroid_virials_.view(atom_count);
  evaluate(request, results);

  // With newton on, LAMMPS brings the ghosts' shares home itself.
  const int rows_to_add = force->newton_pair != 0 ? atom_count : atom->nlocal;
  const auto add = [&](AtomRows& rows, double** target) {
    if (force->newton_pair == 0) sum_ghosts(rows);
    if (rows_to_add > 0) rows.add_to(target[0], rows_to_add, comm->nthreads);
  };
  if (request.forces && force->newton_pair == 0) sum_ghosts(forces_);
  if (request.forces && rows_to_add > 0) add_forces(forces_, rows_to_add);
  if (request.atom_virials) add(atom_virials_, vatom);
  if (request.centroid_virials) add(centroid_virials_, cvatom);
  if (request.atom_energies) atom_energies_.add_to(eatom, atom->nlocal, comm->nthreads);
  return results;
}

void PairANIBase::add_forces(const AtomRows& rows, int atom_count) {
  rows.add_to(atom->f[0], atom_count, comm->nthreads);
}

void PairANIBase::evaluate(const ani::Request& request, ani::Results& results) {
  run_engine(host_neighborhood(), request, results);
}

ani::Neighborhood PairANIBase::empty_neighborhood() const {
  ani::Neighborhood atoms;
  atoms.atom_count = atom->nlocal + atom->nghost;
  atoms.owned_count = atom->nlocal;
  atoms.type_count = atom->ntypes + 1;
  atoms.element_of_type = map_.element_of_type().data();
  atoms.centre_count = list->inum;
  atoms.list.index_mask = NEIGHMASK;
  atoms.list.rebuilds = list_rebuilds_;
  return atoms;
}

ani::Neighborhood PairANIBase::host_neighborhood() {
  ani::Neighborhood atoms = empty_neighborhood();
  atoms.positions = {atoms.atom_count > 0 ? atom->x[0] : nullptr, 3};
  atoms.types = atom->type;
  atoms.centres = list->ilist;
  atoms.list.counts = list->numneigh;
  atoms.list.rows = list->firstneigh;
  return atoms;
}

void PairANIBase::run_engine(const ani::Neighborhood& atoms, const ani::Request& request,
                             ani::Results& results) {
  ani::Engine& active = engine();
  const auto run = [&] {
    active.compute(atoms, request, results);
    check_status(results.status);
  };
  // A bad start gets one message from all ranks. Later, agreeing would cost every step a collective call.
  if (update->setupflag != 0) return stop_on_error([&] { on_all_ranks(lmp, run); });
  try {
    run();
  } catch (const ani::Error& failure) {
    error->one(FLERR, message(failure.what()));
  }
}

void PairANIBase::check_status(const ani::Status& status) {
  const bool new_collapse = status.collapsed_pair && collapse_.empty() && !is_trial_;
  if (!new_collapse && !status.bad_atom) return;
  sync_host();
  const Diagnosis diagnosis(lmp, map_);
  if (new_collapse) collapse_ = diagnosis.collapsed((*status.collapsed_pair)[0], (*status.collapsed_pair)[1]);
  if (status.bad_atom) {
    throw ani::Error(diagnosis.bad_force(*status.bad_atom) +
                     (collapse_.empty() ? "" : ".\nAlso, " + collapse_));
  }
}

void PairANIBase::report_step() {
  // The ranks meet on these steps anyway, and the last step of a run is among them.
  const bool ranks_meet = update->setupflag != 0 || neighbor->ago == 0 || update->ntimestep == output->next;
  if (ranks_meet && !is_trial_) warn_once("collapse", [&] { return collapse_; });

  if (update->whichflag == 2 && update->setupflag != 0 && update->etol > 0 && eflag_global != 0) {
    warn_once("energy tolerance", [&] {
      double energy = 0;
      MPI_Allreduce(&eng_vdwl, &energy, 1, MPI_DOUBLE, MPI_SUM, world);
      return Diagnosis(lmp, map_).loose_energy_tolerance(energy, kcal_in_units());
    });
  }
}

void PairANIBase::sum_ghosts(AtomRows& rows) {
  rows_in_transit_ = &rows;
  comm->reverse_comm(this, rows.width());
}

int PairANIBase::pack_reverse_comm(int count, int first, double* buffer) {
  return rows_in_transit_->pack(count, first, buffer);
}

void PairANIBase::unpack_reverse_comm(int count, int* atoms, double* buffer) {
  rows_in_transit_->add_unpacked(count, atoms, buffer);
}

double PairANIBase::memory_usage() {
  const std::size_t bytes =
      forces_.bytes() + atom_energies_.bytes() + atom_virials_.bytes() + centroid_virials_.bytes();
  return Pair::memory_usage() + static_cast<double>(bytes);
}

}  // namespace LAMMPS_NS
