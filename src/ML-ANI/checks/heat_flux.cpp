#include "checks/heat_flux.h"

#include "compute_heat_flux.h"
#include "host/private_access.h"
#include "modify.h"

namespace ani::glue {
namespace {

ANI_REACH_MEMBER(stress_id, LAMMPS_NS::ComputeHeatFlux, id_stress);

}  // namespace

std::string inexact_heat_flux(const ModelAtoms& atoms) {
  constexpr int centroid = 2;
  for (LAMMPS_NS::Compute* flux : atoms.lmp->modify->get_compute_by_style("^heat/flux$")) {
    const std::string id = stress_id(*static_cast<LAMMPS_NS::ComputeHeatFlux*>(flux));
    if (atoms.lmp->modify->get_compute_by_id(id)->pressatomflag == centroid) continue;
    const ModelAtoms counted{atoms.lmp, atoms.map, flux->groupbit};
    for (int i = 0; i < atoms.all().nlocal; ++i) {
      if (!counted.has(i)) continue;
      return "compute heat/flux takes its stress from compute stress/atom, which gives a wrong flux for a "
             "many-body potential. Make compute " +
             id + " a centroid/stress/atom";
    }
  }
  return "";
}

}  // namespace ani::glue
