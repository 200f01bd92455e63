#include "ani/potential.h"

#include <utility>

#include "ani/network.h"

namespace ani {

Potential::Potential(std::shared_ptr<const Model> model, EnergyReference reference)
    : model_(std::move(model)), offsets_(model_->members.size(), model_->self_energies) {
  if (reference == EnergyReference::total) return;
  const std::vector<double> vacuum(model_->layout().size());
  for (int member = 0; member < model_->member_count(); ++member) {
    for (int element = 0; element < model_->element_count(); ++element) {
      offsets_[member][element] = -evaluate_network(*model_, model_->members[member][element], vacuum).energy;
    }
  }
}

}  // namespace ani
