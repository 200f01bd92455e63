#include "checks/run_checks.h"

#include "atom.h"
#include "checks/diagnosis.h"
#include "checks/masses.h"
#include "force.h"
#include "host/queries.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "pair.h"
#include "update.h"

namespace ani::glue {

void RunChecks::warn_once(const std::string& topic, const std::string& text) {
  if (!first_message(lmp_, text).empty() && warned_.insert(topic).second) reporter_.warn_once(text);
}

void RunChecks::begin_run() {
  input_checked_ = false;
  if (model_.options().reference == EnergyReference::isolated || !model_.is_native()) return;
  for (const std::string style : {"gcmc", "widom"}) {
    if (lmp_->modify->get_fix_by_style("^" + style).empty()) continue;
    warn_once("exchange", "fix " + style +
                              " counts the self energy of each atom that it inserts, which makes its "
                              "statistics wrong. Add 'reference isolated' to pair_style");
  }
}

void RunChecks::before_step(Exchange& exchange, bool is_trial) {
  if (!input_checked_) check_input(exchange);
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  const bool counts_changed =
      checked_atoms_and_bonds_ != std::array<std::int64_t, 2>{atom.natoms, atom.nbonds};
  const bool may_have_surplus_atoms = map_.has_surplus_types() && (counts_changed || is_trial);
  const bool may_have_new_bonds = atom.molecular != LAMMPS_NS::Atom::ATOMIC && counts_changed;
  if (may_have_surplus_atoms || may_have_new_bonds) check_atoms(exchange);
}

void RunChecks::check_input(Exchange& exchange) {
  input_checked_ = true;
  check_atoms(exchange);
  const Diagnosis diagnosis(lmp_, map_);
  warn_once("masses",
            contradicting_masses(type_masses(*lmp_->atom), map_.symbols(), model_.facts().elements));
  if (!model_.options().precision && lmp_->update->whichflag != 2)
    warn_once("differences", diagnosis.differences_in_single_precision());
  warn_once("cut bond", diagnosis.bond_to_null_type());
  if (lmp_->force->pair == &style_) return warn_once("no style", diagnosis.null_type_without_style());
  warn_once("type pair", diagnosis.type_pair_taken_away(lmp_->force->pair_match_ptr(&style_)));
  if (lmp_->atom->q_flag == 0) return;
  warn_once("coulomb", diagnosis.coulomb_counted_twice(exchange.host_neighborhood(), model_.facts().cutoff));
}

void RunChecks::check_atoms(Exchange& exchange) {
  checked_atoms_and_bonds_ = {lmp_->atom->natoms, lmp_->atom->nbonds};
  exchange.sync_host();
  const Diagnosis diagnosis(lmp_, map_);
  reporter_.refuse(diagnosis.atoms_of_surplus_type());
  reporter_.refuse(diagnosis.bonded_neighbors_removed());
}

void RunChecks::after_step(Exchange& exchange, const Status& status, bool is_trial) {
  const Diagnosis diagnosis(lmp_, map_);
  const bool new_collapse = status.collapsed_pair && collapse_.empty() && !is_trial;
  if (new_collapse || status.bad_atom) exchange.sync_host();
  if (new_collapse) collapse_ = diagnosis.collapsed((*status.collapsed_pair)[0], (*status.collapsed_pair)[1]);
  reporter_.refuse_in_step(status.bad_atom ? diagnosis.bad_force(*status.bad_atom) +
                                                 (collapse_.empty() ? "" : ".\nAlso, " + collapse_)
                                           : "");

  reporter_.refuse_in_step(status.crowded_atom
                               ? "an atom has more than " + std::to_string(most_angular_neighbors) +
                                     " neighbours within the angular cutoff"
                               : "");

  // The ranks meet on these steps anyway, and the last step of a run is among them.
  const LAMMPS_NS::Update& update = *lmp_->update;
  const bool ranks_meet =
      update.setupflag != 0 || lmp_->neighbor->ago == 0 || update.ntimestep == lmp_->output->next;
  if (ranks_meet && !is_trial) warn_once("collapse", collapse_);
  if (update.whichflag == 2 && update.setupflag != 0 && update.etol > 0) {
    warn_once("energy tolerance",
              diagnosis.loose_energy_tolerance(sum_over_ranks(lmp_, style_.eng_vdwl), kcal_in_units(*lmp_)));
  }
}

}  // namespace ani::glue
