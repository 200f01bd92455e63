// When each of a pair style's checks is made. Every rank must make each call.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "checks/pair_watch.h"
#include "checks/status_check.h"
#include "exchange/exchange.h"
#include "model/step_split.h"

namespace ani::glue {

class RunChecks {
 public:
  RunChecks(LAMMPS* lmp, LAMMPS_NS::Pair& style, const Reporter& reporter, const ModelSource& model,
            const ElementMap& map)
      : style_(style), reporter_(reporter), model_(model), atoms_{lmp, map}, status_(lmp, reporter, model) {}

  // From the style's init_style(), and from its setup(), which rerun and the phonon commands do not call.
  void begin_run(const StepSplit& split);
  void mark_set_up() { was_set_up_ = true; }

  void before_step(Exchange& exchange, bool list_is_new, bool is_trial);
  void after_step(Exchange& exchange, const Status& status, bool is_trial);

 private:
  void check_input();
  void check_atoms(Exchange& exchange);
  void check_timestep(Exchange& exchange);
  void find_pairs(Exchange& exchange);
  void check_pairs(Exchange& exchange);
  void unless_allowed(Allowance use, const std::function<std::string(const ModelAtoms&)>& find_fault) const;

  LAMMPS_NS::Pair& style_;
  const Reporter& reporter_;
  const ModelSource& model_;
  ModelAtoms atoms_;
  StatusCheck status_;

  // Since begin_run().
  StepSplit split_;
  bool was_set_up_ = false, input_checked_ = false;
  std::array<std::int64_t, 5> checked_counts_{};  // of atoms and of each kind of bonded term
  double checked_timestep_ = 0;
  std::vector<std::pair<Allowance, PairWatch>> watches_;
};

}  // namespace ani::glue
