#include "pair_ani.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "atom.h"
#include "force.h"
#include "host/atom_masses.h"
#include "host/compat.h"
#include "host/queries.h"
#include "host/substyles.h"
#include "memory.h"

using namespace ani::glue;

namespace LAMMPS_NS {

PairANI::PairANI(LAMMPS* lmp, const std::string& name, std::unique_ptr<ModelSource> source)
    : Pair(lmp),
      name_(name),
      reporter_(lmp, "Pair style " + name),
      source_(std::move(source)),
      chosen_(lmp, reporter_, *source_, name),
      engines_(lmp, reporter_, *source_),
      multiple_steps_(lmp, reporter_, chosen_, *source_, engines_),
      pair_fixes_(lmp, *this),
      uncertainty_(lmp, *this, reporter_),
      charges_(lmp, reporter_, *source_, engines_, chosen_.map()),
      checks_(lmp, *this, reporter_, *source_, chosen_.map()),
      insertions_(lmp, reporter_) {
  use_exchange<Exchange>();
  // A hybrid copies these flags before any model is known.
  manybody_flag = one_coeff = restartinfo = no_virial_fdotr_compute = 1;
  single_enable = 0;
  centroidstressflag = CENTROID_AVAIL;
  comm_forward = 1;
  comm_reverse = comm_reverse_off = Exchange::widest_row;
}

PairANI::~PairANI() {
  if (allocated == 0) return;
  memory->destroy(setflag);
  memory->destroy(cutsq);
}

// The commands choose a model

// As with any pair style, repeating it keeps the coefficients. If their model is missing, a pair_coeff may
// yet follow.
void PairANI::settings(int count, char** arguments) {
  reporter_.stop_on_error([&] { chosen_.read_settings({arguments, arguments + count}); });
  engines_.forget_reference();
  scale_ = 1;
  if (allocated != 0 && ani::failure_of([&] { chosen_.require(); }).empty()) model_is_ready();
}

void PairANI::coeff(int count, char** arguments) {
  if (std::string_view(arguments[0]) != "*") {  // only read_data can get here so
    reporter_.stop(
        "the data file has a Pair Coeffs section, which is for a classical pair style. Add 'nocoeff' to "
        "read_data, or delete that section");
  }
  if (count > 2) {
    scale_ = 1;
    reporter_.stop_on_error([&] { chosen_.choose(arguments[2], {arguments + 3, arguments + count}); });
  }
  require_model();
  set_type_pairs();
}

void PairANI::require_model() {
  reporter_.stop_on_error([&] { chosen_.require(); });
  model_is_ready();
  reporter_.stop_on_error([&] { multiple_steps_.require_fast_model(); });
}

void PairANI::model_is_ready() {
  chosen_.announce();
  uncertainty_.offer_members(source_->facts().member_count);
}

void PairANI::set_type_pairs() {
  const int types = atom->ntypes;
  if (allocated == 0) {
    memory->create(setflag, types + 1, types + 1, "pair:setflag");
    memory->create(cutsq, types + 1, types + 1, "pair:cutsq");
    allocated = 1;
  }
  const auto left_to_others = [&](int type) { return force->pair != this && chosen_.map().is_null(type); };
  for (int i = 1; i <= types; ++i) {
    for (int j = 1; j <= types; ++j) setflag[i][j] = left_to_others(i) || left_to_others(j) ? 0 : 1;
  }
}

// A run is set up

void PairANI::init_style() {
  if (restart_has_masses(*lmp)) reporter_.stop(lost_masses);
  if (run_is_coming(*lmp)) {
    require_model();
    engines_.begin_run();
    multiple_steps_.begin_run();
    pair_fixes_.begin_run();
    uncertainty_.begin_run();
    charges_.begin_run();
    checks_.begin_run(chosen_.split());
    exchange_->plan_lists(list_cutoff(), {source_->facts().network_cutoff, multiple_steps_.fast_cutoff()});
    run_has_started_ = false;
  }
  exchange_->request_list();
}

void PairANI::init_list(int id, NeighList* list) {
  Pair::init_list(id, list);
  exchange_->use_list(list);
}

double PairANI::list_cutoff() const { return std::max(chosen_.cutoff(), multiple_steps_.fast_cutoff()); }

double PairANI::init_one(int, int) { return list_cutoff(); }

// rerun and the phonon commands skip this.
void PairANI::setup() {
  engines_.mark_set_up();
  multiple_steps_.mark_set_up();
  checks_.mark_set_up();
}

// With a run's first evaluation, when the fixes have had their say.
void PairANI::start_run() {
  if (scale_ != 1)
    reporter_.log("ML-ANI scale " + ani::number_text(scale_) + ", from fix adapt, multiplies all results");
  insertions_.give_molecule_energies(*this);
}

// A step. An ordinary one makes no collective call, and visits the atoms once, to add the forces.

void PairANI::compute(int eflag, int vflag) {
  ev_init(eflag, vflag);
  const bool is_trial = vflag_either == 0 && eflag_atom == 0 && is_monte_carlo_trial(*lmp);
  const bool list_is_new = exchange_->notice_rebuild();
  checks_.before_step(*exchange_, list_is_new, is_trial);
  if (!std::exchange(run_has_started_, true)) start_run();

  const ani::Request request = step_request(is_trial);
  if (request.atom_energies) engines_.note_atom_energies();
  const ani::Results totals = add_results(request, is_trial);
  if (eflag_global != 0) eng_vdwl += totals.energy;
  for (int component = 0; request.virial && component < 6; ++component) {
    virial[component] += totals.virial[component];
  }
  checks_.after_step(*exchange_, totals.status, is_trial);

  if (eflag_global != 0) uncertainty_.keep_member_energies(totals.member_energies);
  serve_readers(request, is_trial);
  energy_tolerance_.update(lmp, *this);
}

ani::Request PairANI::step_request(bool is_trial) const {
  ani::Request request;
  request.forces = !is_trial && !wants_energy_only(*this);
  request.virial = vflag_global != 0;
  request.atom_energies = eflag_atom != 0;
  request.atom_virials = vflag_atom != 0;
  request.centroid_virials = cvflag_atom != 0;
  request.member_energies = eflag_global != 0 && uncertainty_.wants_member_energies();
  request.member_count = source_->facts().member_count;
  request.scale = scale_ * kcal_in_units(*lmp);
  return request;
}

ani::Results PairANI::add_results(const ani::Request& request, bool is_trial) {
  ani::Engine& engine = engines_.current();
  if (is_trial) return exchange_->trial_results(engine, request);
  const AtomTargets targets{eatom, vatom, cvatom};
  if (multiple_steps_.takes_step())
    return multiple_steps_.add_results(*exchange_, request, eflag_global != 0, targets);
  return exchange_->add_results(engine, request, targets);
}

// Spreads and charges cost nothing on steps that do not read them.
void PairANI::serve_readers(const ani::Request& request, bool is_trial) {
  uncertainty_.begin_step();
  charges_.begin_step();
  pair_fixes_.serve(is_trial, [&] {
    uncertainty_.serve_fixes(*exchange_, engines_.current(), request);
    charges_.serve_fixes(*exchange_);
  });
  if (!is_trial) charges_.serve_computes(*exchange_);
}

void PairANI::finish() { multiple_steps_.end_run(*exchange_); }

int PairANI::pack_forward_comm(int count, int* atoms, double* buffer, int, int*) {
  return exchange_->pack_forward(count, atoms, buffer);
}

void PairANI::unpack_forward_comm(int count, int first, double* buffer) {
  exchange_->unpack_forward(count, first, buffer);
}

int PairANI::pack_reverse_comm(int count, int first, double* buffer) {
  return exchange_->pack_reverse(count, first, buffer);
}

void PairANI::unpack_reverse_comm(int count, int* atoms, double* buffer) {
  exchange_->unpack_reverse(count, atoms, buffer);
}

// Other commands ask for things

void* PairANI::extract(const char* name, int& dimensions) {
  dimensions = 0;
  if (std::string_view(name) == "scale") return &scale_;
  if (std::string_view(name) == "charge_flag") return charges_.trigger();
  return uncertainty_.trigger(name);
}

void* PairANI::extract_peratom(const char* name, int& columns) {
  columns = 0;
  return std::string_view(name) == "charge" ? charges_.values() : uncertainty_.spreads(name);
}

// A tally compute would otherwise report zeros.
void PairANI::add_tally_callback(Compute*) {
  reporter_.stop(
      "the TALLY computes need pairwise terms, and the model has none. Remove them, or under a hybrid use "
      "'pair_modify pair " +
      name_ + " compute/tally no'");
}

double PairANI::memory_usage() {
  return Pair::memory_usage() + static_cast<double>(engines_.memory_bytes() + multiple_steps_.memory_bytes() +
                                                    exchange_->memory_bytes());
}

ModelParts PairANI::model_parts() {
  require_model();
  exchange_->sync_host();
  return {*source_, engines_, chosen_.map(), ~0, scale_};
}

double PairANI::self_energy() {
  return weight_in_hybrid(lmp, this) * energy_of_lone_atoms(lmp, model_parts());
}

// Restart files

void PairANI::write_restart(FILE* file) {
  RestartRecord record = chosen_.record(scale_);
  if (engines_.has_changed_reference())
    record.settings.insert(record.settings.end(), {"reference", "isolated"});
  multiple_steps_.save(record);
  write_record(file, record);
}

void PairANI::write_restart_settings(FILE* file) { write_restart(file); }

void PairANI::read_restart(FILE* file) {
  restore(file, false);
  set_type_pairs();
  reporter_.warn_once(ani::failure_of([&] { chosen_.require(); }));
  if (chosen_.is_loaded()) model_is_ready();
}

void PairANI::read_restart_settings(FILE* file) { restore(file, true); }

void PairANI::restore(FILE* file, bool is_substyle) {
  reporter_.stop_on_error([&] {
    const RestartRecord record = read_record(lmp, file, is_substyle);
    chosen_.restore(record);
    multiple_steps_.restore(record);
    scale_ = record.scale;
  });
}

}  // namespace LAMMPS_NS
