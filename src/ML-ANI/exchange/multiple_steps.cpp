#include "exchange/multiple_steps.h"

#include <numeric>
#include <utility>

#include "ani/error.h"
#include "atom.h"
#include "modify.h"
#include "update.h"

namespace ani::glue {
namespace {

using Virial = HeldVirial::Virial;

constexpr int corrections_per_sample = 100;  // a sample costs as much as a correction

Virial weighted_sum(double a, const Virial& first, double b, const Virial& second) {
  Virial sum;
  for (int c = 0; c < 6; ++c) sum[c] = a * first[c] + b * second[c];
  return sum;
}

Request times(double factor, Request request) {
  request.scale *= factor;
  return request;
}

}  // namespace

// The models

void MultipleSteps::require_fast_model() {
  if (full_version_ == full_.version()) return;
  fast_.reset();
  const StepSplit& split = chosen_.split();
  const std::string role = "the fast model of mts " + std::to_string(split.interval);
  if (split.is_on() && !split.fast.empty()) {
    fast_.emplace(lmp_, reporter_, full_, chosen_.map().symbols(), split.fast, fast_path_);
    fast_->source().announce(reporter_, "pair ani", role);
  } else if (split.is_on() && full_.facts().member_count == 1) {
    throw Error(
        "with only one member, mts has no faster model to use. Add 'fast MODEL', which 'ml-ani distill' "
        "makes, or use more members");
  } else if (split.is_on()) {
    reporter_.log("  its first member is " + role);
  }
  fast_path_ = fast_ ? fast_->source().path() : "";
  full_version_ = full_.version();
}

double MultipleSteps::fast_cutoff() const { return fast_ ? fast_->source().facts().network_cutoff : 0; }

MappedModel MultipleSteps::fast_model() const {
  return fast_ ? MappedModel{&fast_->source(), &fast_->map()} : MappedModel{&full_, &chosen_.map()};
}

Engine& MultipleSteps::fast_engine() {
  return (fast_ ? fast_->engines() : engines_).in(engines_.precision());
}

Request MultipleSteps::for_fast_model(Request request) const {
  request.member_count = fast_ ? fast_->source().facts().member_count : 1;
  request.member_energies = false;
  request.dispersion_weight = 0;
  return request;
}

// A run

void MultipleSteps::begin_run() {
  was_set_up_ = false;
  if (!chosen_.split().is_on() || lmp_->update->whichflag != 1) return held_.drop();
  const std::string integrator = lmp_->update->integrate_style;
  if (integrator.rfind("verlet", 0) != 0) {
    reporter_.stop("mts takes the place of run_style " + integrator +
                   ". Use run_style verlet, or leave out mts");
  }
  if (!lmp_->modify->get_compute_by_style("^born/matrix").empty()) {
    reporter_.stop("compute born/matrix would differentiate only the fast model's virial. Leave out mts");
  }
  const auto name = [](const ModelSource& model) {
    return model.facts().checksum + " " + model.facts().details;
  };
  held_.begin_run(interval(), name(full_) + (fast_ ? ", " + name(fast_->source()) : ""));
}

bool MultipleSteps::takes_step() {
  if (!chosen_.split().is_on()) return false;
  LAMMPS_NS::Update& update = *lmp_->update;
  if (update.whichflag == 1 && update.nsteps > 0 && was_set_up_) return true;
  update.first_update = 0;  // or `run N pre no` would skip its set-up, and start from the full force
  return false;
}

void MultipleSteps::end_run(Exchange& exchange) {
  if (std::exchange(owes_last_sample_, false) && last_step_ == lmp_->update->ntimestep)
    sample_correction(exchange);
  if (const std::string report = size_.take_report(); !report.empty()) reporter_.log(report);
}

// A step

Results MultipleSteps::add_results(Exchange& exchange, const Request& step, bool wants_energy,
                                   const AtomTargets& targets) {
  const LAMMPS_NS::Update& update = *lmp_->update;
  const bool corrects = update.ntimestep % interval() == 0;
  const bool is_new_step = std::exchange(last_step_, update.ntimestep) != update.ntimestep;
  owes_last_sample_ |= update.setupflag != 0;
  if (corrects && is_new_step && update.ntimestep / interval() % corrections_per_sample == 0)
    sample_correction(exchange);

  Request forces = step;
  forces.atom_energies = forces.atom_virials = forces.centroid_virials = false;
  forces.virial |= corrects && !held_.is_current() && held_.will_be_read();
  // Its virial is the fast model's. On a correcting step, its energies are the full one's.
  Results totals = !corrects ? add_fast(exchange, forces)
                   : fast_   ? add_with_fast_model(exchange, forces)
                             : add_with_first_member(exchange, forces);

  Request rest = step;
  rest.forces = false;
  rest.virial &= !held_.is_current();
  if ((wants_energy && !corrects) || rest.atom_energies || rest.needs_gradients()) {
    Results full = exchange.add_results(engines_.current(), rest, targets);
    if (rest.virial) held_.hold(weighted_sum(1, full.virial, -1, totals.virial));
    totals.energy = full.energy;
    totals.member_energies = std::move(full.member_energies);
    totals.status.merge(full.status);
  }
  if (step.virial) held_.add_to(totals.virial);
  return totals;
}

Results MultipleSteps::add_fast(Exchange& exchange, const Request& request) {
  return exchange.add_results_of(fast_model(), fast_engine(), for_fast_model(request));
}

Results MultipleSteps::add_with_fast_model(Exchange& exchange, const Request& request) {
  const double n = interval();
  Results totals = exchange.add_results(engines_.current(), times(n, request), {});
  const Results fast = add_fast(exchange, times(1 - n, request));
  if (request.virial) held_.hold(weighted_sum(1 / n, totals.virial, -1 / (1 - n), fast.virial));
  totals.virial = weighted_sum(0, {}, 1 / (1 - n), fast.virial);
  totals.energy /= n;
  for (double& energy : totals.member_energies) energy /= n;
  totals.status.merge(fast.status);
  return totals;
}

// Weighting the members gives the whole force in one pass.
Results MultipleSteps::add_with_first_member(Exchange& exchange, const Request& request) {
  const double n = interval();
  Request weighted = request;
  weighted.member_weights.assign(request.member_count, n / request.member_count);
  weighted.member_weights.front() += 1 - n;
  weighted.dispersion_weight = n;
  weighted.member_energies = true;
  Results totals = exchange.add_results(engines_.current(), weighted, {});
  const std::vector<double>& energies = totals.member_energies;
  totals.energy = std::accumulate(energies.begin(), energies.end(), 0.0) / request.member_count;
  if (!request.member_energies) totals.member_energies.clear();
  if (!request.virial) return totals;

  Request virial_only = request;
  virial_only.forces = false;
  const Virial fast = add_fast(exchange, virial_only).virial;
  held_.hold(weighted_sum(1 / n, totals.virial, -1 / n, fast));
  totals.virial = fast;
  return totals;
}

void MultipleSteps::sample_correction(Exchange& exchange) {
  exchange.sync_host();
  const auto forces_of_model_atoms = [&](const Results& results) {
    std::vector<double> forces;
    for (int i = 0; i < lmp_->atom->nlocal; ++i) {
      if (chosen_.map().has_element(lmp_->atom->type[i]))
        forces.insert(forces.end(), &results.forces(i, 0), &results.forces(i, 0) + 3);
    }
    return forces;
  };
  Request request;
  request.member_count = full_.facts().member_count;
  const std::vector<double> full = forces_of_model_atoms(exchange.whole_results(engines_.current(), request));
  size_.add_sample(full, forces_of_model_atoms(exchange.whole_results_of(fast_model(), fast_engine(),
                                                                         for_fast_model(request))));
}

// Restart files

void MultipleSteps::save(RestartRecord& record) const {
  record.fast_path = fast_path_;
  record.held_virial = held_.to_words();
}

void MultipleSteps::restore(const RestartRecord& record) {
  fast_path_ = record.fast_path;
  held_.read(record.held_virial);
}

}  // namespace ani::glue
