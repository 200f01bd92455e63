// Under mts, how far the fast model's forces are from the full one's, on a few steps of a run.
#pragma once

#include <string>
#include <vector>

#include "host/ranks.h"

namespace ani::glue {

// Every rank must make each call.
class CorrectionSize {
 public:
  explicit CorrectionSize(LAMMPS* lmp) : lmp_(lmp) {}

  // Both are [the model's owned atom][3], in kcal/mol/A.
  void add_sample(const std::vector<double>& full, const std::vector<double>& fast);
  // The line for the log, or nothing if there was no sample since the last.
  std::string take_report();

 private:
  LAMMPS* lmp_;
  struct {
    int samples = 0;
    double components = 0, force_squares = 0, correction_squares = 0;
    double worst = -1;  // the RMS of one sample
    long long worst_step = 0;
    double largest = 0;  // of one component
  } run_;
};

}  // namespace ani::glue
