#include "exchange/uncertainty.h"

#include <algorithm>
#include <limits>

#include "atom.h"
#include "modify.h"
#include "pair.h"
#include "update.h"

namespace ani::glue {

// A compute pair keeps the length that it first saw, so the vector never shrinks.
void Uncertainty::offer_members(int count) {
  member_energies_.resize(std::max<std::size_t>(member_energies_.size(), count));
  style_.nextra = count;
  style_.pvector = member_energies_.data();
}

void Uncertainty::begin_run() {
  wants_member_energies_ = !lmp_->modify->get_compute_by_style("^pair$").empty();
}

void Uncertainty::keep_member_energies(const std::vector<double>& energies) {
  std::fill(member_energies_.begin(), member_energies_.end(), std::numeric_limits<double>::quiet_NaN());
  std::copy(energies.begin(), energies.end(), member_energies_.begin());
}

void Uncertainty::serve_fixes(Exchange& exchange, Engine& engine, const Request& step) {
  energy_std_.values = force_std_.values = std::nullopt;
  Request request;
  request.atom_energies = energy_std_.wanted != 0;
  request.forces = force_std_.wanted != 0;
  request.scale = step.scale;
  request.dispersion_weight = 0;  // all members have the same
  if (!request.atom_energies && !request.forces) return;

  request.is_for_spread = true;
  energy_std_.spread.start(lmp_->atom->nlocal, 1);
  force_std_.spread.start(lmp_->atom->nlocal, 3);
  for (; request.first_member < step.member_count; ++request.first_member) {
    const Results member = exchange.whole_results(engine, request);  // a force must be whole to be squared
    if (request.atom_energies) energy_std_.spread.add_member(member.atom_energies);
    if (request.forces) force_std_.spread.add_member(member.forces.data);
  }
  if (request.atom_energies) energy_std_.values = energy_std_.spread.finish();
  if (request.forces) force_std_.values = force_std_.spread.finish();
}

int* Uncertainty::trigger(const std::string& name) {
  if (name == "energy_std_flag") return &energy_std_.wanted;
  return name == "force_std_flag" ? &force_std_.wanted : nullptr;
}

double* Uncertainty::spreads(const std::string& name) {
  if (name != "energy_std" && name != "force_std") {
    reporter_.stop("fix pair cannot have '" + name + "'. The fields are energy_std, force_std and charge");
  }
  const std::optional<double*>& values = name == "energy_std" ? energy_std_.values : force_std_.values;
  // Outside a run the fix is only asking for the width.
  if (!values && lmp_->update->whichflag != 0) {
    reporter_.stop(name + " was not computed. Write '" + name + " 1' in fix pair");
  }
  return values.value_or(nullptr);
}

}  // namespace ani::glue
