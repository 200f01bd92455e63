#include "model/chosen_model.h"

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "atom.h"
#include "force.h"

namespace ani::glue {

ChosenModel::ChosenModel(LAMMPS* lmp, const Reporter& reporter, ModelSource& source, std::string style_name)
    : lmp_(lmp), reporter_(reporter), source_(source), style_name_(std::move(style_name)) {}

void ChosenModel::read_settings(const Words& words) {
  std::optional<LegacyLine> line;
  if (source_.is_native() && is_legacy_line(words)) line = read_legacy_line(words);
  StepSplit split;
  source_.configure(line ? line->keywords : words, source_.is_native() ? split.keywords() : Keywords{},
                    "; the model belongs on the pair_coeff line");
  if (!split.fast.empty() && split.interval == 0) throw Error("'fast' needs 'mts N' too, such as 'mts 4'");
  split_ = split;
  settings_ = words;
  legacy_line_ = line;
  if (line) choice_ = ModelChoice{line->model, "", "", {}, line->cutoff};
}

void ChosenModel::choose(const std::string& name, const Words& symbols) {
  source_.load(name);
  const ModelFacts& facts = source_.facts();
  map_ = {choose_symbols(*lmp_->atom, symbols, facts.elements, pair_coeff_start(name)), facts.elements};
  choice_ = ModelChoice{name, source_.path(), facts.checksum, map_.symbols(), facts.cutoff};
  loaded_version_ = source_.version();
}

void ChosenModel::restore(const RestartRecord& record) {
  read_settings(record.settings);
  if (record.model) choice_ = record.model;
}

void ChosenModel::require() {
  if (is_loaded()) return;
  if (!choice_) {
    throw Error("no model has been named. Write:\n  " + pair_coeff_start("MODEL") +
                " ELEMENT1 ELEMENT2 ...\n");
  }
  const ModelFacts& facts = source_.facts();
  if (choice_->checksum.empty()) {
    source_.load(choice_->name);
    choice_->checksum = facts.checksum;
    choice_->symbols = symbols_in_model_order(lmp_->atom->ntypes, facts.elements);
  } else {
    find_again(*choice_);
  }
  if (static_cast<int>(choice_->symbols.size()) != lmp_->atom->ntypes) {
    throw Error("the restart file's elements do not match its atom types. Give pair_coeff in full");
  }
  map_ = {choice_->symbols, facts.elements};
  choice_->path = source_.path();
  choice_->cutoff = facts.cutoff;
  loaded_version_ = source_.version();
}

// The model may have moved, or the run may have.
void ChosenModel::find_again(const ModelChoice& choice) {
  std::string missing, changed;
  for (const std::string& name :
       {choice.name, choice.path, std::filesystem::path(choice.path).filename().string()}) {
    const std::string failure = failure_of([&] { source_.load(name); });
    if (missing.empty()) missing = failure;
    if (!failure.empty()) continue;
    if (source_.facts().checksum == choice.checksum) return;
    changed = "model " + source_.path() + " has changed: its checksum is " + source_.facts().checksum;
  }
  throw Error((changed.empty() ? missing : changed) + "\nThis run used " + choice.path + ", with checksum " +
              choice.checksum + ". To go on, name a model with:\n  " + pair_coeff_start("MODEL") + " " +
              as_arguments(choice.symbols) + "\n");
}

void ChosenModel::announce() {
  if (!is_loaded() || std::exchange(announced_version_, loaded_version_) == loaded_version_) return;
  source_.announce(reporter_, "pair " + style_name_, "types " + map_.description());
  if (legacy_line_ && legacy_line_->model == choice_->name) report_legacy_line(*legacy_line_);
  const bool asks_for_tf32 = source_.is_native() && std::getenv("LAMMPS_ANI_ALLOW_TF32") != nullptr;
  reporter_.warn_once(
      asks_for_tf32
          ? "LAMMPS_ANI_ALLOW_TF32 is set, and is ignored: single precision is always at full accuracy"
          : "");
}

void ChosenModel::report_legacy_line(const LegacyLine& line) const {
  reporter_.log(
      "  With lammps-ani's line, type k is the model's k-th element. The equivalent lines are:\n    "
      "pair_style ani " +
      join(line.keywords) + "\n    " + pair_coeff_start(source_.path()) + " " + as_arguments(map_.symbols()));
  if (std::abs(line.cutoff - cutoff()) < 1e-6) return;
  reporter_.warn_once("the cutoff " + number_text(line.cutoff) + " differs from the model's " +
                      number_text(cutoff()) + ", which is used instead");
}

std::string ChosenModel::pair_coeff_start(const std::string& model_name) const {
  const bool in_hybrid = LAMMPS_NS::utils::strmatch(lmp_->force->pair_style, "^hybrid");
  return "pair_coeff * * " + (in_hybrid ? style_name_ + " " : "") + as_argument(model_name);
}

}  // namespace ani::glue
