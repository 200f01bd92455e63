#include "ani/charges.h"

#include "ani/units.h"

namespace ani {

std::shared_ptr<const Model> charge_model(const Model& model) {
  auto charges = std::make_shared<Model>();
  charges->elements = model.elements;
  charges->self_energies.resize(model.elements.size());
  charges->radial = model.radial;
  charges->angular = model.angular;
  charges->activation = Activation::gelu;
  charges->members = {model.charges.value().networks};
  charges->name = model.name + "'s charges";
  return charges;
}

Request raw_charge_request() {
  Request request;
  request.forces = false;
  request.atom_energies = true;
  request.scale = 1 / kcal_per_hartree;
  return request;
}

void Neutralizer::add(int element, double raw) {
  sums_[0] += raw;
  sums_[1] += part(element, raw);
}

// Lone atoms have no parts, and no excess either.
double Neutralizer::charge(int element, double raw) const {
  const auto [excess, parts] = sums_;
  return parts == 0 ? raw : raw - excess * part(element, raw) / parts;
}

}  // namespace ani
