// One network on one atom, in plain double-precision loops.
#pragma once

#include <vector>

#include "ani/model.h"

namespace ani {

struct NetworkOutput {
  double energy = 0;                // hartree, without the self energy
  std::vector<double> by_features;  // dE/dG
};

NetworkOutput evaluate_network(const Model& model, const Network& network, std::vector<double> features);

}  // namespace ani
