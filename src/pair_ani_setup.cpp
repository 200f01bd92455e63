// PairANIBase's set-up of a run: its checks of the input, and its engine.

#include <algorithm>
#include <string_view>
#include <utility>

#include "ani/units.h"
#include "ani_diagnosis.h"
#include "ani_masses.h"
#include "ani_queries.h"
#include "atom.h"
#include "comm.h"
#include "force.h"
#include "neighbor.h"
#include "pair_ani_base.h"
#include "universe.h"
#include "update.h"

using namespace ani::glue;

namespace LAMMPS_NS {

void PairANIBase::init_style() {
  was_set_up_ = input_checked_ = false;
  // write_data and write_restart come here too, and need no model.
  if (update->whichflag != 0) stop_on_error([&] { require_model(); });
  if (model_loaded_) announce_model();
  request_list();
}

void PairANIBase::request_list() { neighbor->add_request(this, NeighConst::REQ_FULL); }

double PairANIBase::init_one(int, int) { return choice_ ? choice_->cutoff : 0; }

// Only now are the list and neighbor->special_flag current.
void PairANIBase::setup() {
  was_set_up_ = true;
  check_input();
  if (force->pair == this || atom->q_flag == 0) return;
  warn_once("coulomb",
            [&] { return Diagnosis(lmp, map_).coulomb_counted_twice(host_neighborhood(), facts_.cutoff); });
}

void PairANIBase::check_input() {
  input_checked_ = true;
  engine();
  check_atoms();
  const Diagnosis diagnosis(lmp, map_);
  warn_once("masses",
            [&] { return contradicting_masses(type_masses(*atom), map_.symbols(), facts_.elements); });
  if (!common_.precision && precision() == ani::Precision::float32) {
    warn_once("differences", [&] { return diagnosis.differences_in_single_precision(); });
  }
  warn_once("cut bond", [&] { return diagnosis.bond_to_null_type(); });
  if (force->pair == this) return warn_once("no style", [&] { return diagnosis.null_type_without_style(); });
  warn_once("type pair", [&] { return diagnosis.type_pair_taken_away(force->pair_match_ptr(this)); });
}

// Single precision's rounding stalls a line search, and swamps a finite difference.
ani::Precision PairANIBase::precision() const {
  const bool needs_double = update->whichflag == 2 || (!was_set_up_ && last_command_was_phonon(*lmp));
  return common_.precision.value_or(needs_double ? ani::Precision::float64 : ani::Precision::float32);
}

double PairANIBase::kcal_in_units() const {
  const std::string_view units = update->unit_style;
  if (units == "real") return 1;
  if (units == "metal") return ani::ev_per_hartree / ani::kcal_per_hartree;
  throw ani::Error("'units " + std::string(units) + "' is not supported. Use 'units real' or 'units metal'");
}

ani::Engine& PairANIBase::engine_in(ani::Precision precision) {
  if (std::exchange(engine_threads_, comm->nthreads) != comm->nthreads) engines_ = {};
  std::unique_ptr<ani::Engine>& kept = engines_[static_cast<int>(precision)];
  if (kept) return *kept;

  const ani::EngineOptions options{ani::EngineKind::tuned, common_.device, precision, comm->nthreads,
                                   rank_on_node(lmp)};
  ani::EngineChoice made;
  stop_on_error([&] {
    require_model();
    on_all_ranks(lmp, [&] { made = create_engine(options); });
  });
  report_engine(made, options);
  kept = std::move(made.engine);
  return *kept;
}

// Ranks may differ in their GPU, or in having one.
void PairANIBase::report_engine(const ani::EngineChoice& made, const ani::EngineOptions& options) {
  const Words engines = gather_texts(lmp, made.engine->description());
  const Words notes = gather_texts(lmp, made.note);
  std::string text = "ML-ANI engine " + engines[0] + ", precision " + precision_name(options.precision);
  if (universe->nworlds > 1) text += ", rank " + std::to_string(options.rank_on_node) + " on its node";
  if (!notes[0].empty()) text += "\n  " + notes[0];
  std::set<std::string> listed{engines[0]};
  for (std::size_t rank = 1; rank < engines.size(); ++rank) {
    if (!listed.insert(engines[rank]).second) continue;
    const auto others = std::count(engines.begin(), engines.end(), engines[rank]) - 1;
    text += "\n  rank " + std::to_string(rank) +
            (others > 0 ? " and " + std::to_string(others) + " more" : "") + ": " + engines[rank];
  }
  log(text);

  const bool some_have_a_gpu = std::count(notes.begin(), notes.end(), "") > 0;
  warn_once("mixed devices", [&]() -> std::string {
    if (!some_have_a_gpu || made.note.empty()) return "";
    return "rank " + std::to_string(comm->me) + " will hold back the ranks that have a GPU: it runs " +
           made.note + ". Give every rank a GPU, or start fewer ranks";
  });
}

CheckSubject PairANIBase::check_subject() {
  const ani::Precision of_dynamics = common_.precision.value_or(ani::Precision::float32);
  CheckSubject subject{facts_, map_, of_dynamics, engine_in(of_dynamics), nullptr};
  stop_on_error([&] { on_all_ranks(lmp, [&] { subject.reference = create_reference_engine(); }); });
  sync_host();
  return subject;
}

}  // namespace LAMMPS_NS
