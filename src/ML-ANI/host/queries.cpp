#include "host/queries.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "MC/fix_atom_swap.h"
#include "ani/error.h"
#include "ani/units.h"
#include "compute.h"
#include "host/private_access.h"
#include "input.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "update.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::Fix;
using LAMMPS_NS::FixAtomSwap;

ANI_REACH_MEMBER(is_semi_grand, FixAtomSwap, semi_grand_flag);

bool is_one_of(std::string_view style, std::initializer_list<std::string_view> styles) {
  return std::find(styles.begin(), styles.end(), style) != styles.end();
}

// By Monte Carlo moves, which add, remove or retype atoms.
bool changes_composition(Fix& fix) {
  if (is_one_of(fix.style, {"atom/swap"})) return is_semi_grand(static_cast<FixAtomSwap&>(fix)) != 0;
  return is_one_of(fix.style, {"gcmc", "widom", "gemc", "sgcmc", "mol/swap", "charge/regulation"});
}

}  // namespace

double kcal_in_units(const LAMMPS& lmp) {
  const std::string_view units = lmp.update->unit_style;
  if (units == "real") return 1;
  if (units == "metal") return ev_per_hartree / kcal_per_hartree;
  throw Error("'units " + std::string(units) + "' is not supported. Use 'units real' or 'units metal'");
}

// These fixes try their moves on the step that they have asked for, and ask for a later one when done.
bool is_monte_carlo_trial(const LAMMPS& lmp) {
  if (lmp.update->whichflag != 1 || lmp.update->setupflag != 0) return false;
  return std::any_of(lmp.modify->fix, lmp.modify->fix + lmp.modify->nfix, [&](Fix* fix) {
    return fix->force_reneighbor != 0 && fix->next_reneighbor == lmp.update->ntimestep &&
           (changes_composition(*fix) || is_one_of(fix->style, {"atom/swap", "neighbor/swap"}));
  });
}

std::string plain_name(const std::string& style) {
  for (const char* suffix : {"/kk$", "/kk/host$", "/kk/device$", "/omp$", "/opt$", "/gpu$", "/intel$"}) {
    const std::size_t length = LAMMPS_NS::utils::strfind(style, suffix).size();
    if (length > 0) return style.substr(0, style.size() - length);
  }
  return style;
}

// A fix that forces rebuilds may add an exclusion after the pair style has been set up. rRESPA moves the
// atoms between a rebuild and the pair style's turn.
bool list_is_all_near_pairs(const LAMMPS& lmp) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  return neighbor.nex_type + neighbor.nex_group + neighbor.nex_mol + neighbor.includegroup == 0 &&
         std::none_of(lmp.modify->fix, lmp.modify->fix + lmp.modify->nfix,
                      [](const Fix* fix) { return fix->force_reneighbor != 0; }) &&
         std::string_view(lmp.update->integrate_style) == "verlet";
}

bool per_atom_values_are_due(const LAMMPS& lmp, int interval) {
  const LAMMPS_NS::Update& update = *lmp.update;
  if (update.ntimestep % interval == 0 || update.setupflag != 0 || update.ntimestep == update.laststep)
    return true;
  return update.ntimestep == lmp.output->next_thermo &&
         (update.whichflag == 2 || !lmp.modify->get_compute_by_style("^reduce").empty());
}

bool last_command_was_phonon(const LAMMPS& lmp) {
  const char* command = lmp.input->command;
  return command != nullptr && (LAMMPS_NS::utils::strmatch(command, "^dynamical_matrix") ||
                                LAMMPS_NS::utils::strmatch(command, "^third_order"));
}

bool run_is_coming(const LAMMPS& lmp) { return lmp.update->whichflag != 0 || last_command_was_phonon(lmp); }

bool run_takes_differences(const LAMMPS& lmp) {
  return !lmp.modify->get_fix_by_style("^numdiff").empty() ||
         !lmp.modify->get_compute_by_style("^born/matrix").empty() ||
         !lmp.modify->get_compute_by_style("^fep/ta").empty();
}

std::string command_upset_by_self_energies(const LAMMPS& lmp) {
  for (Fix* fix : lmp.modify->get_fix_list()) {
    if (changes_composition(*fix)) return std::string("fix ") + fix->style;
  }
  return lmp.modify->get_compute_by_style("^heat/flux$").empty() ? "" : "compute heat/flux";
}

}  // namespace ani::glue
