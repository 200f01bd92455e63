// Questions about the running LAMMPS that it has no call for.
#pragma once

#include <string_view>
#include <vector>

#include "fix.h"
#include "force.h"
#include "input.h"
#include "lammps.h"
#include "modify.h"
#include "update.h"
#include "utils.h"

namespace ani::glue {

// The pair style, or the sub-styles of a hybrid, whose names match a pattern.
inline std::vector<LAMMPS_NS::Pair*> styles_matching(LAMMPS_NS::Force& force, const char* pattern) {
  std::vector<LAMMPS_NS::Pair*> styles;
  for (int instance = 1; force.pair != nullptr; ++instance) {
    LAMMPS_NS::Pair* style = force.pair_match(pattern, 0, instance);
    // A lone match answers to every instance's number.
    if (style == nullptr || (!styles.empty() && style == styles.back())) break;
    styles.push_back(style);
  }
  return styles;
}

inline bool last_command_was_phonon(const LAMMPS_NS::LAMMPS& lmp) {
  const char* command = lmp.input->command;
  return command != nullptr && (LAMMPS_NS::utils::strmatch(command, "^dynamical_matrix") ||
                                LAMMPS_NS::utils::strmatch(command, "^third_order"));
}

// Whether a Monte Carlo fix is trying a move. It reads only the energy, and its atoms may overlap.
// These fixes try their moves on the step that they have asked for, and ask for a later one when done.
inline bool is_monte_carlo_trial(const LAMMPS_NS::LAMMPS& lmp) {
  if (lmp.update->whichflag != 1 || lmp.update->setupflag != 0) return false;
  for (int index = 0; index < lmp.modify->nfix; ++index) {
    const LAMMPS_NS::Fix& fix = *lmp.modify->fix[index];
    if (fix.force_reneighbor == 0 || fix.next_reneighbor != lmp.update->ntimestep) continue;
    const std::string_view style = fix.style;
    if (style == "gcmc" || style == "widom" || style == "atom/swap" || style == "mol/swap") return true;
  }
  return false;
}

}  // namespace ani::glue
