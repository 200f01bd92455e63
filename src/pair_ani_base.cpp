// PairANIBase's commands and restart files, and the loading of the model that they choose.

#include "pair_ani_base.h"

#include <filesystem>
#include <utility>

#include "atom.h"
#include "citeme.h"
#include "comm.h"
#include "error.h"
#include "force.h"
#include "memory.h"

using namespace ani::glue;

namespace LAMMPS_NS {

// A hybrid copies these flags before any model is known.
PairANIBase::PairANIBase(LAMMPS* lmp, std::string style_name)
    : Pair(lmp), style_name_(std::move(style_name)) {
  manybody_flag = one_coeff = restartinfo = no_virial_fdotr_compute = 1;
  single_enable = 0;
  centroidstressflag = CENTROID_AVAIL;
  comm_reverse = comm_reverse_off = centroid_virials_.width();
}

PairANIBase::~PairANIBase() {
  if (allocated == 0) return;
  memory->destroy(setflag);
  memory->destroy(cutsq);
}

// Commands

// As with any pair style, repeating it keeps the coefficients.
void PairANIBase::settings(int count, char** arguments) {
  stop_on_error([&] { apply_settings({arguments, arguments + count}); });
  if (allocated != 0) try_model();
}

void PairANIBase::apply_settings(const Words& words) {
  common_ = read_options(words);
  settings_ = words;
  scale_ = 1;
  unload_model();
  if (common_.model) choice_ = ModelChoice{common_.model->name, "", "", {}, common_.model->cutoff};
}

void PairANIBase::coeff(int count, char** arguments) {
  stop_on_error([&] {
    if (count > 2) return choose_model(arguments[2], {arguments + 3, arguments + count});
    require_model();
  });
  set_type_pairs();
  announce_model();
}

void PairANIBase::set_type_pairs() {
  const int types = atom->ntypes;
  if (allocated == 0) {
    memory->create(setflag, types + 1, types + 1, "pair:setflag");
    memory->create(cutsq, types + 1, types + 1, "pair:cutsq");
    allocated = 1;
  }
  const auto left_to_others = [&](int type) { return force->pair != this && map_.is_null(type); };
  for (int i = 1; i <= types; ++i) {
    for (int j = 1; j <= types; ++j) setflag[i][j] = left_to_others(i) || left_to_others(j) ? 0 : 1;
  }
}

void* PairANIBase::extract(const char* name, int& dimensions) {
  if (std::string(name) != "scale") return nullptr;
  dimensions = 0;
  return &scale_;
}

// A tally compute would otherwise report zeros.
void PairANIBase::add_tally_callback(Compute*) {
  error->all(FLERR,
             message("the TALLY computes need pairwise terms, and the model has none. Remove them, or under "
                     "a hybrid use 'pair_modify pair " +
                     style_name_ + " compute/tally no'"));
}

// The model

void PairANIBase::unload_model() {
  model_loaded_ = model_announced_ = false;
  engines_ = {};
  warned_.clear();
  collapse_.clear();
}

// Returns the file's absolute path.
std::string PairANIBase::load_named_model(const std::string& name) {
  kcal_in_units();  // refuses other units
  std::string path;
  on_first_rank(lmp, [&] { path = std::filesystem::absolute(find_model(name)); });
  broadcast(lmp, path);
  unload_model();
  facts_ = load_model(path);
  return path;
}

// If this fails, the earlier choice stands.
void PairANIBase::choose_model(const std::string& name, const Words& symbols) {
  const std::string path = load_named_model(name);
  map_ = {choose_symbols(*atom, symbols, facts_.elements, pair_coeff_start(name)), facts_.elements};
  choice_ = ModelChoice{name, path, facts_.checksum, map_.symbols(), facts_.cutoff};
  model_loaded_ = true;
}

void PairANIBase::require_model() {
  if (model_loaded_) return;
  if (!choice_) {
    throw ani::Error("no model has been named. Write:\n  " + pair_coeff_start("MODEL") +
                     " ELEMENT1 ELEMENT2 ...\n");
  }
  if (choice_->checksum.empty()) {
    choice_->path = load_named_model(choice_->name);
    choice_->checksum = facts_.checksum;
    choice_->symbols = symbols_in_model_order(atom->ntypes, facts_.elements);
  } else {
    load_chosen_model(*choice_);
  }
  if (static_cast<int>(choice_->symbols.size()) != atom->ntypes) {
    throw ani::Error("the restart file's elements do not match its atom types. Give pair_coeff in full");
  }
  map_ = {choice_->symbols, facts_.elements};
  choice_->cutoff = facts_.cutoff;
  model_loaded_ = true;
}

// The model may have moved, or the run may have.
void PairANIBase::load_chosen_model(const ModelChoice& choice) {
  std::string missing, changed;
  for (const std::string& name :
       {choice.name, choice.path, std::filesystem::path(choice.path).filename().string()}) {
    try {
      const std::string path = load_named_model(name);
      if (facts_.checksum == choice.checksum) return void(choice_->path = path);
      changed = "model " + path + " has changed: its checksum is " + facts_.checksum;
    } catch (const ani::Error& failure) {
      if (missing.empty()) missing = failure.what();
    }
  }
  throw ani::Error((changed.empty() ? missing : changed) + "\nThis run used " + choice.path +
                   ", with checksum " + choice.checksum + ". To go on, name a model with:\n  " +
                   pair_coeff_start("MODEL") + " " + as_arguments(choice.symbols) + "\n");
}

// Returns why the model cannot be loaded, if so. That is no error yet, since a pair_coeff may follow.
std::string PairANIBase::try_model() {
  try {
    require_model();
  } catch (const ani::Error& failure) {
    return failure.what();
  }
  return "";
}

void PairANIBase::announce_model() {
  if (model_announced_) return;
  model_announced_ = true;
  report_model();
}

void PairANIBase::report_model() {
  log("ML-ANI model " + facts_.name + ", checksum " + facts_.checksum + ", from " + choice_->path + "\n  " +
      facts_.details + (facts_.details.empty() ? "" : ", ") + "cutoff " + number_text(facts_.cutoff) +
      " angstrom\n  types " + map_.description());
  if (lmp->citeme != nullptr && !facts_.citation.empty()) {
    lmp->citeme->add("pair " + style_name_ + " command, model " + facts_.name + "\n\n" + facts_.citation +
                     "\n\n");
  }
}

// Restart files

void PairANIBase::write_restart(FILE* file) { write_record(file, {settings_, scale_, choice_}); }

void PairANIBase::write_restart_settings(FILE* file) { write_restart(file); }

void PairANIBase::read_restart(FILE* file) {
  apply_record(file, false);
  set_type_pairs();
  warn_once("restart", [&] { return try_model(); });
  if (model_loaded_) announce_model();
}

void PairANIBase::read_restart_settings(FILE* file) { apply_record(file, true); }

void PairANIBase::apply_record(FILE* file, bool is_substyle) {
  stop_on_error([&] {
    const RestartRecord record = read_record(lmp, file, is_substyle);
    apply_settings(record.settings);
    scale_ = record.scale;
    if (record.model) choice_ = record.model;
  });
}

// Messages

void PairANIBase::stop_on_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const ani::Error& failure) {
    error->all(FLERR, message(failure.what()));
  }
}

void PairANIBase::warn_once(const std::string& topic, const std::function<std::string()>& find_message) {
  if (warned_.count(topic) != 0) return;
  const std::string text = first_message(lmp, find_message());
  if (text.empty()) return;
  warned_.insert(topic);
  if (comm->me == 0) error->warning(FLERR, message(text));
}

void PairANIBase::log(const std::string& text) const {
  if (comm->me == 0) utils::logmesg(lmp, text + "\n");
}

std::string PairANIBase::pair_coeff_start(const std::string& model_name) {
  return "pair_coeff * * " + (force->pair == this ? "" : style_name_ + " ") + as_argument(model_name);
}

}  // namespace LAMMPS_NS
