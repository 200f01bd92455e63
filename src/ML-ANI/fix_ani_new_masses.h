#ifdef FIX_CLASS
// clang-format off
FixStyle(ANI/NEW_MASSES,FixANINewMasses);
// clang-format on
#else

#ifndef LMP_FIX_ANI_NEW_MASSES_H
#define LMP_FIX_ANI_NEW_MASSES_H

#include "atom.h"
#include "fix.h"

namespace LAMMPS_NS {

// Only ani/repartition makes this fix. An atom that is added later would have no mass, and gets its type's.
class FixANINewMasses : public Fix {
 public:
  FixANINewMasses(LAMMPS* lmp, int count, char** arguments) : Fix(lmp, count, arguments) {
    create_attribute = 1;
  }

  int setmask() override { return 0; }
  void set_arrays(int i) override {
    if (atom->rmass_flag != 0) atom->rmass[i] = atom->mass[atom->type[i]];
  }
};

}  // namespace LAMMPS_NS

#endif
#endif
