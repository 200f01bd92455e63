#include "exchange/charges.h"

#include <utility>

#include "ani/charges.h"
#include "atom.h"
#include "compute.h"
#include "modify.h"
#include "update.h"

namespace ani::glue {

void Charges::begin_run() {
  readers_.clear();
  if (model_.charges() == nullptr) return;
  for (LAMMPS_NS::Compute* compute : lmp_->modify->get_compute_list()) {
    if (auto* reader = dynamic_cast<ChargeReader*>(compute)) readers_.push_back(reader);
  }
}

void Charges::begin_step() {
  wanted_ = 0;
  is_current_ = false;
}

void Charges::serve_fixes(Exchange& exchange) {
  if (wanted_ != 0) evaluate(exchange);
}

void Charges::serve_computes(Exchange& exchange) {
  for (ChargeReader* reader : readers_) {
    if (!reader->is_due()) continue;
    evaluate(exchange);
    reader->read(values_.data());
  }
}

double* Charges::values() {
  // Outside a run the fix is only asking for the width.
  if (!is_current_ && lmp_->update->whichflag != 0)
    reporter_.stop("charge was not computed. Write 'charge 1' in fix pair");
  return values_.data();
}

void Charges::evaluate(Exchange& exchange) {
  if (std::exchange(is_current_, true)) return;
  if (model_.charges() == nullptr) {
    reporter_.stop("fix pair asks for charges, and the model " + model_.facts().name +
                   " has none. Use pair_style ani with one that has, such as animbis");
  }
  const double* raw = exchange.whole_results(engines_.for_charges(), raw_charge_request()).atom_energies;
  exchange.sync_host();
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  const auto element = [&](int i) { return map_.element_of_type()[atom.type[i]]; };

  Neutralizer neutralizer(*model_.charges());
  for (int i = 0; i < atom.nlocal; ++i) {
    if (element(i) != no_element) neutralizer.add(element(i), raw[i]);
  }
  MPI_Allreduce(MPI_IN_PLACE, neutralizer.sums().data(), 2, MPI_DOUBLE, MPI_SUM, lmp_->world);
  values_.resize(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i)
    values_[i] = element(i) == no_element ? 0 : neutralizer.charge(element(i), raw[i]);
}

}  // namespace ani::glue
