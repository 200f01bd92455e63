#ifdef COMPUTE_CLASS
// clang-format off
ComputeStyle(ani/dipole,ComputeANIDipole);
// clang-format on
#else

#ifndef LMP_COMPUTE_ANI_DIPOLE_H
#define LMP_COMPUTE_ANI_DIPOLE_H

#include <array>

#include "compute.h"
#include "exchange/charges.h"

namespace LAMMPS_NS {

// compute ani/dipole: a group's dipole from the model's charges, about its centre of mass, in e angstrom.
// As with an energy, LAMMPS says beforehand on which steps it will be read.
class ComputeANIDipole : public Compute, public ani::glue::ChargeReader {
 public:
  ComputeANIDipole(LAMMPS* lmp, int count, char** arguments);

  void init() override;
  void compute_vector() override;
  double compute_scalar() override;

 private:
  bool is_due() override;
  void read(const double* charges) override;

  ani::glue::Reporter reporter_;
  std::array<double, 3> dipole_{};
  bigint step_read_ = -1;
};

}  // namespace LAMMPS_NS

#endif
#endif
