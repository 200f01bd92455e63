// Atomic charges. Any engine finds the raw ones, as the atom energies of a model of their own.
#pragma once

#include <array>
#include <memory>

#include "ani/engine.h"
#include "ani/model.h"

namespace ani {

// With this request, that model's atom energies are the raw charges, in e.
std::shared_ptr<const Model> charge_model(const Model& model);
Request raw_charge_request();

// Makes a whole system neutral. Each atom gives up a part of the excess, which goes as its element's share
// times its raw charge squared. Add every atom, sum sums() over any ranks, and then ask for each charge.
class Neutralizer {
 public:
  explicit Neutralizer(const ChargeTerm& term) : term_(term) {}

  void add(int element, double raw);
  std::array<double, 2>& sums() { return sums_; }
  double charge(int element, double raw) const;

 private:
  double part(int element, double raw) const { return term_.shares[element] * raw * raw; }

  const ChargeTerm& term_;
  std::array<double, 2> sums_{};  // of the raw charges, and of the parts
};

}  // namespace ani
