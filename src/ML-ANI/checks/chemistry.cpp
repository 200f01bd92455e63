#include "checks/chemistry.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ani/periodic_table.h"
#include "checks/masses.h"
#include "fix.h"
#include "force.h"
#include "host/compat.h"
#include "modify.h"
#include "respa.h"
#include "update.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::utils::strmatch;

// Infinite if none moves by Newton's law.
double lightest_moving_mass(const ModelAtoms& atoms) {
  int moving = 0;
  for (const LAMMPS_NS::Fix* fix : atoms.lmp->modify->get_fix_list()) {
    const std::string style = fix->style;
    const bool ignores_inertia = strmatch(style, "^move") || strmatch(style, "^brownian") ||
                                 strmatch(style, "^tfmc") || strmatch(style, "^nve/noforce");
    if (fix->time_integrate != 0 && !ignores_inertia) moving |= fix->groupbit;
  }
  const LAMMPS_NS::Atom& atom = atoms.all();
  double lightest = std::numeric_limits<double>::infinity();
  for (int i = 0; i < atom.nlocal; ++i) {
    if (!atoms.has(i) || (atom.mask[i] & moving) == 0) continue;
    lightest = std::min(lightest, atom.rmass_flag != 0 ? atom.rmass[i] : atom.mass[atom.type[i]]);
  }
  MPI_Allreduce(MPI_IN_PLACE, &lightest, 1, MPI_DOUBLE, MPI_MIN, atoms.lmp->world);
  return lightest;
}

// Between two evaluations of the model.
double step_in_femtoseconds(const LAMMPS& lmp) {
  const auto* respa = dynamic_cast<const LAMMPS_NS::Respa*>(lmp.update->integrate);
  const double step = respa != nullptr ? respa->step[std::max(respa->level_pair, 0)] : lmp.update->dt;
  return step / lmp.force->femtosecond;
}

}  // namespace

std::string atom_of_surplus_type(const ModelAtoms& atoms) {
  for (int i = 0; i < atoms.all().nlocal; ++i) {
    if (!atoms.map.is_surplus(atoms.all().type[i])) continue;
    return atoms.name(i) +
           " has no element: with lammps-ani's line type k is the model's k-th element, which gives " +
           atoms.map.description() +
           ". Use a model with more elements, or name the model and the elements in pair_coeff";
  }
  return "";
}

std::string contradicting_label(const ModelAtoms& atoms) {
  const std::vector<double> masses = type_masses(atoms.all());
  for (int number = 1; number <= known_elements; ++number) {
    const std::string label = element_symbol(number);
    const int type = type_with_label(atoms.all(), label);
    if (type < 1 || !atoms.map.has_element(type) || atoms.map.symbol(type) == label) continue;
    // Force fields have names such as Ho, for a hydroxyl's hydrogen, and Ca, for an alpha carbon.
    const std::string& element = atoms.map.symbol(type);
    if (label.rfind(element, 0) == 0 && !element_with_mass(masses[type - 1], {label})) continue;
    return "type " + std::to_string(type) + " has the label " + label + ", which contradicts its element " +
           element + ". Correct the label, or the order of the elements";
  }
  return "";
}

std::string net_charge(const ModelAtoms& atoms) {
  double charge = 0;
  for (int i = 0; i < atoms.all().nlocal; ++i) charge += atoms.has(i) ? atoms.charge(i) : 0;
  charge = sum_over_ranks(atoms.lmp, charge);
  if (std::abs(charge) < 0.501) return "";  // some force fields scale an ion's charge to 0.7
  return "the charges of the model's atoms sum to " + number_text(charge, 3) +
         ", as an ion's do, but the model knows no charge: ANI describes neutral, closed-shell systems. Give "
         "it "
         "the counter-ion too, or a neutral form of the molecule";
}

std::string too_long_timestep(const ModelAtoms& atoms) {
  // Velocity Verlet diverges past a vibration's period over pi. That is 11 fs for a C-H bond, the slowest of
  // hydrogen's. Constraints can take the stretches and bends away.
  constexpr double longest_for_unit_mass = 3.6, gain_from_constraints = 4;
  const LAMMPS_NS::Modify& modify = *atoms.lmp->modify;
  const auto has_fix = [&](const char* pattern) { return !modify.get_fix_by_style(pattern).empty(); };
  if (has_fix("^dt/reset")) return "";
  const bool constrained = has_fix("^shake") || has_fix("^rattle") || has_fix("^rigid");
  const double mass = lightest_moving_mass(atoms), step = step_in_femtoseconds(*atoms.lmp);
  const double longest = longest_for_unit_mass * std::sqrt(mass) * (constrained ? gain_from_constraints : 1);
  if (step <= longest) return "";
  return "the timestep " + number_text(atoms.lmp->update->dt) + " in " + atoms.lmp->update->unit_style +
         " units gives the model steps of " + number_text(step) +
         " fs, and no molecule with an atom of mass " + number_text(mass) + " survives more than " +
         number_text(longest, 2) + " fs. Use 'timestep " + number_text(0.5 * atoms.lmp->force->femtosecond) +
         "', which is 0.5 fs";
}

std::string too_long_outer_step(const ModelAtoms& atoms, int interval) {
  // No longer step, and no heavier hydrogen, has been shown to be stable: see docs/howto_timestep.md.
  constexpr double longest_for_unit_mass = 2.5, heaviest_tried = 3.024;
  const double mass = lightest_moving_mass(atoms), step = interval * step_in_femtoseconds(*atoms.lmp);
  const double longest = longest_for_unit_mass * std::sqrt(std::min(mass, heaviest_tried));
  if (step <= longest * (1 + 1e-9) || std::isinf(mass)) return "";
  return "mts " + std::to_string(interval) + " corrects the forces every " + number_text(step) +
         " fs, and with an atom of mass " + number_text(mass) + " more than " + number_text(longest, 2) +
         " fs may resonate. Shorten N or the timestep" +
         (mass < 3 ? ", or give 'ani/repartition all 3.024'" : "");
}

}  // namespace ani::glue
