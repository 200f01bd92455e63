#include "exchange/pair_fixes.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "atom.h"
#include "fix_pair.h"
#include "host/private_access.h"
#include "host/queries.h"
#include "modify.h"
#include "update.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::FixPair;

ANI_REACH_MEMBER(style_of, FixPair, pstyle);
ANI_REACH_MEMBER(interval_of, FixPair, nevery);
ANI_REACH_MEMBER(step_last_read, FixPair, lasttime);

// Calls a hook that otherwise acts only once on every Nth step.
void force_hook(FixPair& fix, void (FixPair::*hook)(int)) {
  const int interval = std::exchange(interval_of(fix), 1);
  step_last_read(fix) = -1;
  (fix.*hook)(0);
  interval_of(fix) = interval;
}

// LAMMPS then refuses most readers on this step, and the rest get no number.
void withdraw_values(FixPair& fix, int atom_count) {
  if (std::exchange(fix.peratom_freq, interval_of(fix)) != 1 || atom_count == 0) return;
  double* values = fix.size_peratom_cols == 0 ? fix.vector_atom : fix.array_atom[0];
  std::fill_n(values, static_cast<std::size_t>(atom_count) * std::max(fix.size_peratom_cols, 1),
              std::numeric_limits<double>::quiet_NaN());
}

}  // namespace

void PairFixes::begin_run() {
  fixes_.clear();
  for (LAMMPS_NS::Fix* fix : lmp_->modify->get_fix_by_style("^pair$")) {
    fixes_.push_back(static_cast<FixPair*>(fix));
    fix->peratom_freq = interval_of(*fixes_.back());  // so that a dump between those steps is refused at once
  }
  takes_differences_ = run_takes_differences(*lmp_) || lmp_->update->whichflag == 0;
  served_step_ = -1;
}

void PairFixes::serve(bool is_trial, const std::function<void()>& compute) {
  const LAMMPS_NS::Update& update = *lmp_->update;
  // A step's own evaluation follows its trial moves, and precedes its finite differences.
  const bool is_displaced = takes_differences_ && update.whichflag != 2 && served_step_ == update.ntimestep;
  if (!is_trial) served_step_ = update.ntimestep;

  std::vector<FixPair*> due;
  for (FixPair* fix : fixes_) {
    if (style_of(*fix) != &style_) continue;
    step_last_read(*fix) = update.ntimestep;  // silences LAMMPS's own calls
    if (is_trial || is_displaced) continue;
    if (per_atom_values_are_due(*lmp_, interval_of(*fix))) {
      due.push_back(fix);
    } else {
      withdraw_values(*fix, lmp_->atom->nlocal);
    }
  }
  if (due.empty()) return;
  for (FixPair* fix : due) force_hook(*fix, &FixPair::pre_force);
  compute();
  for (FixPair* fix : due) {
    force_hook(*fix, &FixPair::post_force);
    fix->peratom_freq = 1;
  }
}

}  // namespace ani::glue
