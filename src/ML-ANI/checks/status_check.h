// What an engine's status means for the run.
#pragma once

#include <functional>
#include <string>

#include "ani/engine.h"
#include "model/model_source.h"

namespace ani::glue {

// The atoms that a status counts, on the host.
struct Sites {
  Strided<const double> positions;
  int count;
  std::function<std::string(int)> name;
};

class StatusCheck {
 public:
  StatusCheck(LAMMPS* lmp, const Reporter& reporter, const ModelSource& model)
      : lmp_(lmp), reporter_(reporter), model_(model) {}

  // Stops the run if a result cannot be trusted, or if atoms have collapsed. Every rank must call it after
  // each evaluation. `may_overlap` is for a trial move, and for whatever skips a style's setup(), as rerun
  // does.
  void check(const Status& status, bool may_overlap, const std::function<Sites()>& sites);

 private:
  bool overlap_is_collapse() const;
  std::string fault(const Status& status, const Sites& sites) const;

  LAMMPS* lmp_;
  const Reporter& reporter_;
  const ModelSource& model_;
  bool minimisation_began_overlapped_ = false;
};

}  // namespace ani::glue
