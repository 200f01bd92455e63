#ifdef COMMAND_CLASS
// clang-format off
CommandStyle(ani/repartition,ANIRepartition);
// clang-format on
#else

#ifndef LMP_ANI_REPARTITION_H
#define LMP_ANI_REPARTITION_H

#include "command.h"

namespace LAMMPS_NS {

// ani/repartition GROUP MASS: gives each hydrogen that mass, at the cost of its nearest heavy atom.
class ANIRepartition : public Command {
 public:
  explicit ANIRepartition(LAMMPS* lmp) : Command(lmp) {}
  void command(int count, char** arguments) override;
};

}  // namespace LAMMPS_NS

#endif
#endif
