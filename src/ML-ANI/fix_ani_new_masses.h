#ifdef FIX_CLASS
// clang-format off
FixStyle(ANI/NEW_MASSES,FixANINewMasses);
// clang-format on
#else

#ifndef LMP_FIX_ANI_NEW_MASSES_H
#define LMP_FIX_ANI_NEW_MASSES_H

#include "fix.h"

namespace LAMMPS_NS {

// Only ani/repartition makes this fix, which looks after what comes later. A new atom would have no mass, and
// gets its type's. A new fix shake might ask for the old masses, and is refused.
class FixANINewMasses : public Fix {
 public:
  FixANINewMasses(LAMMPS* lmp, int count, char** arguments);

  int setmask() override { return 0; }
  void init() override;
  void set_arrays(int i) override;
};

}  // namespace LAMMPS_NS

#endif
#endif
