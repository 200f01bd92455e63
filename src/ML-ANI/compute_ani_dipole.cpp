#include "compute_ani_dipole.h"

#include <cmath>

#include "atom.h"
#include "domain.h"
#include "group.h"
#include "host/queries.h"
#include "model/model_user.h"
#include "update.h"

using namespace ani::glue;

namespace LAMMPS_NS {

ComputeANIDipole::ComputeANIDipole(LAMMPS* lmp, int count, char** arguments)
    : Compute(lmp, count, arguments), reporter_(lmp, "Compute ani/dipole") {
  if (count != 3) reporter_.stop("it takes no keywords. Write: compute ID GROUP ani/dipole");
  scalar_flag = vector_flag = timeflag = 1;
  extscalar = extvector = 0;
  size_vector = 3;
  vector = dipole_.data();
}

void ComputeANIDipole::init() {
  if (!run_is_coming(*lmp)) return;
  step_read_ = -1;
  int sources = 0;
  for (ModelUser* style : pair_model_users(lmp))
    sources += style->model_parts().model.charges() != nullptr ? 1 : 0;
  if (sources != 1) reporter_.stop("it needs one pair_style ani whose model has charges, such as animbis");
}

// The last step serves whatever reads it after the run.
bool ComputeANIDipole::is_due() {
  return matchstep(update->ntimestep) != 0 || update->ntimestep == update->laststep;
}

void ComputeANIDipole::read(const double* charges) {
  double centre[3];
  group->xcm(igroup, group->mass(igroup), centre);
  dipole_ = {};
  for (int i = 0; i < atom->nlocal; ++i) {
    if ((atom->mask[i] & groupbit) == 0) continue;
    double unwrapped[3];
    domain->unmap(atom->x[i], atom->image[i], unwrapped);
    for (int axis = 0; axis < 3; ++axis) dipole_[axis] += charges[i] * (unwrapped[axis] - centre[axis]);
  }
  MPI_Allreduce(MPI_IN_PLACE, dipole_.data(), 3, MPI_DOUBLE, MPI_SUM, world);
  step_read_ = update->ntimestep;
}

void ComputeANIDipole::compute_vector() {
  invoked_vector = update->ntimestep;
  if (step_read_ != update->ntimestep)
    reporter_.stop(
        "the charges were not evaluated on this step. Read it during a run, or after one such as 'run 0'");
}

double ComputeANIDipole::compute_scalar() {
  compute_vector();
  invoked_scalar = update->ntimestep;
  return scalar = std::hypot(dipole_[0], dipole_[1], dipole_[2]);
}

}  // namespace LAMMPS_NS
