// The masses that ani/repartition gives single atoms. They lie in a fix, and LAMMPS forgets a restart file's
// values for a fix that is not made again before the next run.
#pragma once

#include <string>

#include "host/ranks.h"

namespace ani::glue {

// Whether the atoms have such masses. Their types then still have the ones that the user gave.
bool has_repartitioned_masses(const LAMMPS& lmp);

// Whether a restart file has some that no fix has taken.
bool restart_has_masses(const LAMMPS& lmp);

// Gives each atom a mass of its own, if it has none: the restart file's, or else its type's.
void give_atoms_masses(LAMMPS* lmp);

inline const std::string lost_masses =
    "the restart file has masses from ani/repartition, which LAMMPS is about to drop. Give the same "
    "'ani/repartition GROUP MASS' straight after read_restart, and they come back";

// Gives the molecule templates that have no masses those of their types.
void give_templates_masses(LAMMPS* lmp);

}  // namespace ani::glue
