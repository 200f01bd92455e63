// The comparisons that ani/check makes. They know engines, and nothing of LAMMPS.
#pragma once

#include <string>
#include <vector>

#include "ani/engine.h"
#include "checks/sample.h"

namespace ani::glue {

struct CheckPlan {
  Engine& active;
  Engine& reference;
  const std::vector<int>& element_of_type;
  double cutoff;  // of the networks
  int hops;
  int member_count;
  double dispersion_cutoff = 0;  // if there is one

  // How many centres go in the batch; how many of those meet the reference engine; and finite differences.
  // An atom of a message-passing model depends on thousands of others, so few are affordable.
  int batch_centres() const { return hops == 1 ? 384 : 4; }
  int reference_centres() const { return 64; }
  int difference_centres() const { return hops == 1 ? 12 : 2; }

  // The list holds more than the cutoff, as LAMMPS's does.
  double list_cutoff() const { return cutoff + 0.25; }
  double reach() const { return hops * list_cutoff(); }
};

struct Comparison {
  std::string name;
  bool uses_differences = false;
  double error = 0;  // the largest, as a share of the largest reference value; infinite if not a number
  int atom = 0;      // in the sample, where that error is
};

// Throws ani::Error if an engine does.
std::vector<Comparison> compare_engines(const CheckPlan& plan, const Sample& sample);

}  // namespace ani::glue
