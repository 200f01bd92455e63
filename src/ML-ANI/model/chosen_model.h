// What pair_style, pair_coeff and restart files have chosen: a model, and the element of each atom type.
// The choice outlives the loaded model, which may have moved or be missing until a run needs it.
// Every rank must make each call. Failures throw ani::Error.
#pragma once

#include <optional>
#include <string>

#include "model/element_map.h"
#include "model/legacy_line.h"
#include "model/model_source.h"
#include "model/restart.h"
#include "model/step_split.h"

namespace ani::glue {

class ChosenModel {
 public:
  ChosenModel(LAMMPS* lmp, const Reporter& reporter, ModelSource& source, std::string style_name);

  void read_settings(const Words& words);
  // If this fails, the earlier choice stands.
  void choose(const std::string& name, const Words& symbols);
  void restore(const RestartRecord& record);

  // Loads the chosen model, if that is not done.
  void require();
  // Logs it, if it is loaded and new.
  void announce();

  bool is_loaded() const { return loaded_version_ == source_.version(); }
  const ElementMap& map() const { return map_; }
  const StepSplit& split() const { return split_; }
  double cutoff() const { return choice_ ? choice_->cutoff : 0; }
  RestartRecord record(double scale) const { return {settings_, scale, choice_}; }

 private:
  void find_again(const ModelChoice& choice);
  void report_legacy_line(const LegacyLine& line) const;
  std::string pair_coeff_start(const std::string& model_name) const;

  LAMMPS* lmp_;
  const Reporter& reporter_;
  ModelSource& source_;
  std::string style_name_;

  Words settings_;
  StepSplit split_;
  std::optional<LegacyLine> legacy_line_;
  std::optional<ModelChoice> choice_;
  ElementMap map_;
  int loaded_version_ = -1, announced_version_ = -1;  // of the source
};

}  // namespace ani::glue
