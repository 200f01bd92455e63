// Questions about the running LAMMPS that it has no call for.
#pragma once

#include <string>

#include "host/ranks.h"

namespace ani::glue {

// One kcal/mol in the run's energy unit. Throws ani::Error for units other than real and metal.
double kcal_in_units(const LAMMPS& lmp);

// A style's name without an accelerator's suffix, such as /kk.
std::string plain_name(const std::string& style);

// Whether a Monte Carlo fix is trying a move. It reads only the energy, and its atoms may overlap.
bool is_monte_carlo_trial(const LAMMPS& lmp);

bool last_command_was_phonon(const LAMMPS& lmp);

// During init(): whether forces will be asked for. Commands such as write_data initialise LAMMPS too.
bool run_is_coming(const LAMMPS& lmp);

// Whether a fix or compute takes finite differences of energies or forces.
bool run_takes_differences(const LAMMPS& lmp);

// A fix or compute whose result self energies would distort, as "fix gcmc"; or nothing.
std::string command_upset_by_self_energies(const LAMMPS& lmp);

// On multiples of the interval, at both ends of a run, and where thermo output may read them.
bool per_atom_values_are_due(const LAMMPS& lmp, int interval);

// Whether a lone pair style's list must hold every pair that is near at the style's first turn after a
// rebuild.
bool list_is_all_near_pairs(const LAMMPS& lmp);

}  // namespace ani::glue
