// When each of a pair style's checks is made. Every rank must make each call.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>

#include "exchange/exchange.h"

namespace ani::glue {

class RunChecks {
 public:
  RunChecks(LAMMPS* lmp, LAMMPS_NS::Pair& style, const Reporter& reporter, const ModelSource& model,
            const ElementMap& map)
      : lmp_(lmp), style_(style), reporter_(reporter), model_(model), map_(map) {}

  void begin_run();
  void before_step(Exchange& exchange, bool is_trial);
  void after_step(Exchange& exchange, const Status& status, bool is_trial);

 private:
  void check_input(Exchange& exchange);
  void check_atoms(Exchange& exchange);

  LAMMPS* lmp_;
  LAMMPS_NS::Pair& style_;
  const Reporter& reporter_;
  const ModelSource& model_;
  const ElementMap& map_;

  bool input_checked_ = false;
  std::array<std::int64_t, 2> checked_atoms_and_bonds_{};
  std::string collapse_;  // the first that this rank saw
  std::set<std::string> warned_;
  void warn_once(const std::string& topic, const std::string& text);
};

}  // namespace ani::glue
