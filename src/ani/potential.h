#pragma once

#include <memory>
#include <vector>

#include "ani/model.h"

namespace ani {

enum class EnergyReference {
  total,    // with the self energies
  isolated  // less each atom's energy alone in vacuum
};

// What an engine evaluates: a model, and the zero of its energies.
class Potential {
 public:
  explicit Potential(std::shared_ptr<const Model> model, EnergyReference reference = EnergyReference::total);

  const Model& model() const { return *model_; }

  // What an atom adds, in double, to a member's output. In hartree.
  double offset(int member, int element) const { return offsets_[member][element]; }

 private:
  std::shared_ptr<const Model> model_;
  std::vector<std::vector<double>> offsets_;
};

}  // namespace ani
