#include "checks/run_checks.h"

#include "checks/bonded_terms.h"
#include "checks/chemistry.h"
#include "checks/heat_flux.h"
#include "checks/masses.h"
#include "checks/null_atoms.h"
#include "update.h"

namespace ani::glue {

void RunChecks::begin_run(const StepSplit& split) {
  split_ = split;
  was_set_up_ = input_checked_ = false;
  checked_counts_ = {-1};
  checked_timestep_ = 0;
}

void RunChecks::before_step(Exchange& exchange, bool list_is_new, bool is_trial) {
  if (!std::exchange(input_checked_, true)) {
    exchange.sync_host();
    check_input();
  }
  const LAMMPS_NS::Atom& atom = atoms_.all();
  const std::array<std::int64_t, 5> counts{atom.natoms, atom.nbonds, atom.nangles, atom.ndihedrals,
                                           atom.nimpropers};
  // A trial may have changed types. It may also have hidden atoms, in order to try their removal.
  if (std::exchange(checked_counts_, counts) != counts || is_trial) check_atoms(exchange);
  if (is_trial) return;
  check_timestep(exchange);
  if (list_is_new) find_pairs(exchange);
  check_pairs(exchange);
}

void RunChecks::after_step(Exchange& exchange, const Status& status, bool is_trial) {
  status_.check(status, is_trial || !was_set_up_, [&] {
    exchange.sync_host();
    const LAMMPS_NS::Atom& atom = atoms_.all();
    return Sites{{atom.x[0], 3}, atom.nlocal + atom.nghost, [this](int i) { return atoms_.name(i); }};
  });
}

void RunChecks::unless_allowed(Allowance use,
                               const std::function<std::string(const ModelAtoms&)>& find_fault) const {
  if (!model_.options().allows(use)) reporter_.refuse(or_allow(use, find_fault(atoms_)));
}

void RunChecks::check_input() {
  unless_allowed(Allowance::elements, contradicting_label);
  if (!model_.options().allows(Allowance::elements)) {
    reporter_.refuse(or_allow(
        Allowance::elements,
        contradicting_masses(type_masses(atoms_.all()), atoms_.map.symbols(), model_.facts().elements)));
  }
  reporter_.refuse(inexact_heat_flux(atoms_));
}

void RunChecks::check_atoms(Exchange& exchange) {
  const bool has_bonds = atoms_.all().molecular != LAMMPS_NS::Atom::ATOMIC;
  const bool has_charges = atoms_.all().q_flag != 0;
  const bool has_null_types = atoms_.map.has_null_types(), has_surplus_types = atoms_.map.has_surplus_types();
  if (!has_bonds && !has_charges && !has_null_types && !has_surplus_types) return;
  exchange.sync_host();
  if (has_surplus_types) reporter_.refuse(atom_of_surplus_type(atoms_));
  if (has_null_types) unless_allowed(Allowance::uncoupled, bond_to_null_atom);
  if (has_null_types) unless_allowed(Allowance::uncoupled, null_atom_without_style);
  if (has_bonds) unless_allowed(Allowance::overlay, bonded_term_counted_twice);
  if (has_charges) unless_allowed(Allowance::charge, net_charge);
}

// `run N pre no` may bring a new timestep with no set-up.
void RunChecks::check_timestep(Exchange& exchange) {
  const LAMMPS_NS::Update& update = *atoms_.lmp->update;
  const bool is_dynamics = update.whichflag == 1 && was_set_up_ && update.nsteps > 0;
  if (!is_dynamics || std::exchange(checked_timestep_, update.dt) == update.dt) return;
  exchange.sync_host();
  unless_allowed(Allowance::timestep, too_long_timestep);
  if (!split_.is_on()) return;
  unless_allowed(Allowance::timestep,
                 [&](const ModelAtoms& atoms) { return too_long_outer_step(atoms, split_.interval); });
}

void RunChecks::find_pairs(Exchange& exchange) {
  const PairScene scene{atoms_, &style_, model_.facts().cutoff,
                        [&exchange] { return exchange.host_neighborhood(); }};
  watches_.clear();
  const auto watch = [&](Allowance use, bool (*may_find)(const PairScene&),
                         PairWatch (*find)(const PairScene&)) {
    if (model_.options().allows(use) || !may_find(scene)) return;
    exchange.sync_host();
    watches_.emplace_back(use, find(scene));
  };
  if (!exchange.searches_itself()) watch(Allowance::exclusion, may_hide_pairs, hidden_pairs);
  watch(Allowance::overlay, may_count_pairs_twice, pairs_counted_twice);
  watch(Allowance::overlay, may_exempt_pairs_from_kspace, pairs_exempt_from_kspace);
}

void RunChecks::check_pairs(Exchange& exchange) {
  for (const auto& [use, watch] : watches_) {
    if (!watch.pairs.empty()) exchange.sync_host();
    std::string fault;
    for (std::size_t index = 0; fault.empty() && index < watch.pairs.size(); ++index) {
      fault = watch.fault(watch.pairs[index]);
    }
    reporter_.refuse_in_step(or_allow(use, fault));
  }
}

}  // namespace ani::glue
