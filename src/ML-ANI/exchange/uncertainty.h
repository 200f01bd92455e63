// How far the members of an ensemble disagree: their energies for compute pair, and the per-atom spreads for
// fix pair.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exchange/exchange.h"
#include "exchange/spread.h"

namespace ani::glue {

class Uncertainty {
 public:
  Uncertainty(LAMMPS* lmp, LAMMPS_NS::Pair& style, const Reporter& reporter)
      : lmp_(lmp), style_(style), reporter_(reporter) {}

  void offer_members(int count);
  void begin_run();
  bool wants_member_energies() const { return wants_member_energies_; }
  void keep_member_energies(const std::vector<double>& energies);

  void begin_step() { energy_std_.wanted = force_std_.wanted = 0; }
  // After a step's own evaluation, with its request. Every rank must call it.
  void serve_fixes(Exchange& exchange, Engine& engine, const Request& step);
  // What fix pair extracts.
  int* trigger(const std::string& name);
  double* spreads(const std::string& name);

 private:
  struct Field {
    int wanted = 0;  // the fix sets and clears it
    Spread spread;
    std::optional<double*> values;  // if the last evaluation gave them
  };

  LAMMPS* lmp_;
  LAMMPS_NS::Pair& style_;
  const Reporter& reporter_;
  bool wants_member_energies_ = false;
  std::vector<double> member_energies_;  // behind the style's pvector
  Field energy_std_, force_std_;
};

}  // namespace ani::glue
