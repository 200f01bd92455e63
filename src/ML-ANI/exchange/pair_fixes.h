#pragma once

#include <functional>
#include <vector>

#include "host/ranks.h"

namespace LAMMPS_NS {
class FixPair;
class Pair;
}  // namespace LAMMPS_NS

namespace ani::glue {

// The `fix pair` commands that read a style. Left to itself, such a fix takes the first values of a step,
// even a trial move's, holds them for N steps, and sleeps under rRESPA. So the style says when it reads.
class PairFixes {
 public:
  PairFixes(LAMMPS* lmp, const LAMMPS_NS::Pair& style) : lmp_(lmp), style_(style) {}

  void begin_run();

  // After each evaluation. The fixes that are due set their triggers, `compute` runs, and they read its
  // values.
  void serve(bool is_trial, const std::function<void()>& compute);

 private:
  LAMMPS* lmp_;
  const LAMMPS_NS::Pair& style_;
  std::vector<LAMMPS_NS::FixPair*> fixes_;
  bool takes_differences_ = false;
  long long served_step_ = -1;
};

}  // namespace ani::glue
