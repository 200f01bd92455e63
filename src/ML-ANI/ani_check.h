#ifdef COMMAND_CLASS
// clang-format off
CommandStyle(ani/check,ANICheck);
// clang-format on
#else

#ifndef LMP_ANI_CHECK_H
#define LMP_ANI_CHECK_H

#include "command.h"

namespace LAMMPS_NS {

// ani/check [tolerance T]: verifies each ML-ANI pair style on a copy of the current atoms.
class ANICheck : public Command {
 public:
  explicit ANICheck(LAMMPS* lmp) : Command(lmp) {}
  void command(int count, char** arguments) override;
};

}  // namespace LAMMPS_NS

#endif
#endif
