#include "native/engines.h"

#include <omp.h>

#include <algorithm>
#include <numeric>

#include "ani/charges.h"
#include "ani/error.h"
#include "ani/reference/reference_engine.h"
#include "ani/setup/lookup.h"
#include "ani/units.h"

namespace ani::python {
namespace {

Precision precision_named(const std::string& name) {
  return name == "double" ? Precision::float64 : Precision::float32;
}

std::string fault(const Status& status, int atom) {
  if (status.crowded_atom) {
    return "atom " + std::to_string(atom) + " has more than " + std::to_string(most_angular_neighbors) +
           " neighbours within the angular cutoff. Check the cell, and that lengths are in angstrom";
  }
  return "the energy or force of atom " + std::to_string(atom) +
         " is not finite, or too large. Look for overlapping atoms";
}

}  // namespace

Engines::Engines(const std::filesystem::path& model, const Words& keywords, int threads)
    : options_(read_options(keywords)),
      path_(find_native_model(model)),
      loaded_(load_model(path_, options_)),
      threads_(threads > 0 ? threads : omp_get_max_threads()),
      batch_(loaded_.model->element_count()) {
  if (options_.engine == EngineName::portable) throw Error("'engine portable' needs LAMMPS with Kokkos");
  const Precision first = options_.precision.value_or(Precision::float32);
  const std::string name = engine(first).description();
  on_gpu_ =
      options_.engine == EngineName::tuned && options_.device != Device::cpu && engines_[first].note.empty();
  description_ = "ML-ANI model " + title() + ", from " + path_ + "\n  " +
                 std::to_string(loaded_.model->member_count()) + " of " +
                 std::to_string(loaded_.members_in_file) + " members, precision " + precision() +
                 ", engine " + name;
}

std::string Engines::title() const { return loaded_.model->name + ", checksum " + loaded_.checksum; }

std::string Engines::precision() const {
  return options_.precision ? precision_name(*options_.precision) : "auto";
}

bool Engines::allows(const std::string& use) const {
  return std::any_of(options_.allowed.begin(), options_.allowed.end(),
                     [&](Allowance allowed) { return allowance_name(allowed) == use; });
}

EngineChoice Engines::make(const Potential& potential, Precision precision) const {
  if (options_.engine == EngineName::reference) return {make_reference_engine(potential), ""};
  EngineOptions wanted;
  wanted.device = options_.device;
  wanted.precision = precision;
  wanted.threads = threads_;
  wanted.path = options_.path;
  return make_engine(potential, wanted);
}

Engine& Engines::engine(Precision precision) {
  EngineChoice& choice = engines_[precision];
  if (!choice.engine)
    choice = make(Potential(loaded_.model, options_.reference.value_or(EnergyReference::total)), precision);
  return *choice.engine;
}

std::vector<std::vector<double>> Engines::charges(const std::vector<const Structure*>& structures,
                                                  const std::string& precision) {
  const std::optional<ChargeTerm>& term = model().charges;
  if (!term) throw Error("the model " + model().name + " has no charges");
  const std::lock_guard<std::mutex> lock(mutex_);
  EngineChoice& choice = charge_engines_[precision_named(precision)];
  if (!choice.engine) choice = make(Potential(charge_model(model())), precision_named(precision));
  batch_.fill(structures);
  if (!batch_.compute(*choice.engine, raw_charge_request()).trusted()) throw Error("a charge is not finite");

  std::vector<std::vector<double>> charges;
  for (const Structure* structure : structures) {
    std::vector<double> values = batch_.outcome(static_cast<int>(charges.size())).energies;
    Neutralizer neutralizer(*term);
    for (int atom = 0; atom < structure->atom_count(); ++atom)
      neutralizer.add(structure->element(atom), values[atom]);
    for (int atom = 0; atom < structure->atom_count(); ++atom)
      values[atom] = neutralizer.charge(structure->element(atom), values[atom]);
    charges.push_back(std::move(values));
  }
  return charges;
}

std::vector<Outcome> Engines::compute(const std::vector<const Structure*>& structures,
                                      const std::string& precision, bool forces, bool virial,
                                      std::optional<int> member) {
  Request request;
  request.forces = forces;
  request.virial = virial;
  request.first_member = member.value_or(0);
  request.member_count = member ? 1 : model().member_count();
  request.is_for_spread = member.has_value();
  request.scale = ev_per_hartree / kcal_per_hartree;

  const std::lock_guard<std::mutex> lock(mutex_);
  std::vector<Outcome> outcomes(structures.size());
  std::vector<const Structure*> sound = structures;
  std::vector<int> places(structures.size());  // of the sound ones among all
  std::iota(places.begin(), places.end(), 0);
  while (!sound.empty()) {
    batch_.fill(sound);
    const Status status = batch_.compute(engine(precision_named(precision)), request);
    if (status.trusted()) {
      for (int index = 0; index < static_cast<int>(sound.size()); ++index) {
        outcomes[places[index]] = batch_.outcome(index);
        if (status.collapsed_pair) outcomes[places[index]].overlap = sound[index]->overlap();
      }
      break;
    }
    const auto [index, atom] = batch_.locate(status.crowded_atom ? *status.crowded_atom : *status.bad_atom);
    const std::string overlap = status.crowded_atom ? "" : sound[index]->overlap();
    outcomes[places[index]].error = fault(status, atom) + (overlap.empty() ? "" : ": " + overlap);
    sound.erase(sound.begin() + index);
    places.erase(places.begin() + index);
  }
  return outcomes;
}

}  // namespace ani::python
