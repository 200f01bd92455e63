#include "region/other_commands.h"

#include <algorithm>
#include <array>

#include "compute.h"
#include "group.h"
#include "host/queries.h"
#include "lammps.h"
#include "modify.h"
#include "region/host_styles.h"
#include "update.h"

namespace ani::region {
namespace {

// These change only their own group's atoms. If that leaves the region alone, its energy drops out of each
// trial.
const char* const group_changers =
    "gcmc widom atom/swap mol/swap neighbor/swap bond/create bond/create/angle bond/break bond/swap";
const char* const unsupported_fixes = "bond/react charge/regulation gemc hmc sgcmc numdiff/virial";

}  // namespace

std::string find_unsupported_command(LAMMPS* lmp, const Region& region) {
  const std::string integrator = glue::plain_name(lmp->update->integrate_style);
  if (lmp->update->whichflag == 1 && integrator != "verlet") {
    return "run_style " + integrator + " is not supported. Use run_style verlet";
  }
  for (const LAMMPS_NS::Fix* fix : lmp->modify->get_fix_list()) {
    const std::string style = glue::plain_name(fix->style);
    if (is_listed(style, unsupported_fixes)) {
      return "fix " + style + " would not see the region's energy change, so it is not supported";
    }
    if (is_listed(style, group_changers) &&
        region.meets_group(fix->groupbit, static_cast<int>(region.sites.size()))) {
      return "fix " + style + " would not see the region's energy change. Its group, " +
             lmp->group->names[fix->igroup] +
             ", must leave out the region and the atoms within three bonds of it";
    }
  }
  if (lmp->modify->get_compute_by_style("^born/matrix").empty()) return "";
  return "compute born/matrix would leave out the region's energy, so it is not supported";
}

std::string find_perturbation(LAMMPS* lmp) {
  for (const LAMMPS_NS::Compute* compute : lmp->modify->get_compute_by_style("^fep")) {
    return "compute " + std::string(compute->style) +
           " counts the classical terms inside the region, which the model replaces. It is right only if it "
           "changes "
           "none of those, and so none of the region's charges";
  }
  return "";
}

std::string find_cmap_term(LAMMPS* lmp, const Region& region) {
  for (LAMMPS_NS::Fix* cmap : lmp->modify->get_fix_by_style("^cmap")) {
    int count = 0, columns = 0;
    cmap->write_data_section_size(0, count, columns);
    std::vector<double> table(static_cast<std::size_t>(count) * columns);  // [term][type, then five IDs]
    std::vector<double*> rows;
    for (int term = 0; term < count; ++term) rows.push_back(&table[static_cast<std::size_t>(term) * columns]);
    cmap->write_data_section_pack(0, rows.data());
    for (const double* row : rows) {
      const auto id = [&](int place) {
        return static_cast<LAMMPS_NS::tagint>(LAMMPS_NS::ubuf(row[place]).i);
      };
      if (!region.contains_id(id(2)) || !region.contains_id(id(3)) || !region.contains_id(id(4))) continue;
      return "the CMAP term around atoms " + std::to_string(id(2)) + " " + std::to_string(id(3)) + " " +
             std::to_string(id(4)) +
             " lies in the region, and fix cmap's terms cannot be removed. Keep that residue's backbone "
             "outside the "
             "region, or delete the term from the data file and keep lambda at 1";
    }
  }
  return "";
}

std::string find_shared_atom(LAMMPS* lmp, const Region& region, const LAMMPS_NS::Fix& own) {
  for (const LAMMPS_NS::Fix* other : lmp->modify->get_fix_by_style("^ani/mm")) {
    if (other == &own || !region.meets_group(other->groupbit, region.size)) continue;
    return "the regions of fixes " + std::string(own.id) + " and " + other->id +
           " share atoms, whose terms would be removed twice. Make them one region, or keep them apart";
  }
  return "";
}

std::string describe_constraints(LAMMPS* lmp, const Region& region, int switched_off,
                                 const std::string& group) {
  std::string text;
  for (const LAMMPS_NS::Fix* fix : lmp->modify->get_fix_list()) {
    const bool shakes = is_listed(glue::plain_name(fix->style), "shake rattle") && switched_off > 0;
    if ((!shakes && fix->rigid_flag == 0) || !region.meets_group(fix->groupbit, region.size)) continue;
    text += "\n  fix " + std::string(fix->id) + " keeps " +
            (shakes ? counted(switched_off, "constraint") : "rigid bodies") +
            " in the region. To free them, give that fix a group such as 'group classical subtract all " +
            group + "'";
  }
  return text;
}

}  // namespace ani::region
