#include "model/engines.h"

#include <algorithm>
#include <set>
#include <utility>

#include "comm.h"
#include "host/queries.h"
#include "universe.h"
#include "update.h"

namespace ani::glue {

void Engines::begin_run() {
  was_set_up_ = false;
  takes_differences_ = run_takes_differences(*lmp_);
  choose_reference();
}

void Engines::choose_reference() {
  if (reference() == EnergyReference::isolated) return;
  const std::string command = command_upset_by_self_energies(*lmp_);
  if (command.empty()) return;
  if (model_.options().reference) {
    reporter_.stop("'reference total' includes the atoms' self energies, which would swamp the result of " +
                   command + ". Leave that keyword out, or write 'reference isolated'");
  }
  if (gave_atom_energies_ && command == "compute heat/flux") {
    reporter_.stop(
        "compute heat/flux needs energies relative to isolated atoms, but an earlier run has given per-atom "
        "energies with the self energies in them, and the two must not be mixed. Add 'reference isolated'");
  }
  reporter_.log(
      "ML-ANI energies are relative to isolated atoms from here on, since self energies would "
      "swamp the result of " +
      command);
  changed_reference_ = true;
  engines_ = {};
}

EnergyReference Engines::reference() const {
  return model_.options().reference.value_or(changed_reference_ ? EnergyReference::isolated
                                                                : EnergyReference::total);
}

// Single precision's rounding stalls a line search, and swamps a finite difference.
Precision Engines::precision() const {
  const bool needs_double =
      lmp_->update->whichflag == 2 || takes_differences_ || (!was_set_up_ && last_command_was_phonon(*lmp_));
  return model_.options().precision.value_or(needs_double ? Precision::float64 : Precision::float32);
}

std::unique_ptr<Engine>& Engines::slot(Precision precision, bool for_charges) {
  const std::array<int, 2> wanted{model_.version(), lmp_->comm->nthreads};
  if (std::exchange(version_and_threads_, wanted) != wanted) engines_ = {};
  return engines_[static_cast<int>(precision) + (for_charges ? 2 : 0)];
}

Engine& Engines::in(Precision precision) {
  std::unique_ptr<Engine>& kept = slot(precision, false);
  if (kept) return *kept;

  rank_on_node_ = rank_on_node(lmp_);
  const EngineOptions options = options_for(precision, model_.options().path);
  EngineChoice made;
  reporter_.refuse(failure_of([&] { made = model_.make_engine(options, reference()); }));
  report(made, options);
  if (precision == Precision::float32) has_paths_ = made.has_paths;
  kept = std::move(made.engine);
  return *kept;
}

Engine& Engines::for_charges() {
  std::unique_ptr<Engine>& kept = slot(precision(), true);
  if (kept) return *kept;
  const EngineOptions options = options_for(precision(), std::nullopt);
  reporter_.refuse(failure_of([&] { kept = model_.make_charge_engine(options).engine; }));
  return *kept;
}

std::unique_ptr<Engine> Engines::make_on(cuda::Path path) const {
  return model_.make_engine(options_for(Precision::float32, path), reference()).engine;
}

EngineOptions Engines::options_for(Precision precision, std::optional<cuda::Path> path) const {
  EngineOptions options{model_.options().device, precision, lmp_->comm->nthreads, rank_on_node_};
  options.path = path;
  // An engine speaks in mid-step, when other ranks cannot be asked. They have only the screen.
  options.log = [lmp = lmp_](const cuda::PathNote& note) {
    const int rank = lmp->comm->me;
    if (rank > 0 && note.is_repeat) return;
    LAMMPS_NS::utils::logmesg(
        lmp, "ML-ANI " + (rank > 0 ? "rank " + std::to_string(rank) + ": " : "") + note.text + "\n");
  };
  return options;
}

// Ranks may differ in their GPU, or in having one.
void Engines::report(const EngineChoice& made, const EngineOptions& options) const {
  const Words engines = gather_texts(lmp_, made.engine->description());
  const Words notes = gather_texts(lmp_, made.note);
  std::string text = "ML-ANI engine " + engines[0] + ", precision " + precision_name(options.precision);
  if (lmp_->universe->nworlds > 1) text += ", rank " + std::to_string(options.rank_on_node) + " on its node";
  if (!notes[0].empty()) text += "\n  " + notes[0];
  std::set<std::string> listed{engines[0]};
  for (std::size_t rank = 1; rank < engines.size(); ++rank) {
    if (!listed.insert(engines[rank]).second) continue;
    const auto others = std::count(engines.begin(), engines.end(), engines[rank]) - 1;
    text += "\n  rank " + std::to_string(rank) +
            (others > 0 ? " and " + std::to_string(others) + " more" : "") + ": " + engines[rank];
  }
  reporter_.log(text);

  const bool some_have_a_gpu = std::count(notes.begin(), notes.end(), "") > 0;
  reporter_.warn_once(!some_have_a_gpu || made.note.empty()
                          ? ""
                          : "rank " + std::to_string(lmp_->comm->me) +
                                " will hold back the ranks that have a GPU: it runs " + made.note +
                                ". Give every rank a GPU, or start fewer ranks");
}

std::size_t Engines::memory_bytes() const {
  std::size_t bytes = model_.memory_bytes();
  for (const std::unique_ptr<Engine>& engine : engines_) bytes += engine ? engine->memory_bytes() : 0;
  return bytes;
}

}  // namespace ani::glue
