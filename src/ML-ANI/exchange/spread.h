#pragma once

#include <vector>

namespace ani::glue {

// The spread over ensemble members of a per-atom scalar or vector, by Welford's update: energies differ in
// their sixth digit, so a sum of squares would cancel.
class Spread {
 public:
  void start(int owned_count, int width);
  void add_member(const double* rows);  // [atom][width]
  double* finish();                     // [atom]: sqrt(sum |value - mean|^2 / members)

 private:
  int members_ = 0, width_ = 0;
  std::vector<double> means_;    // [atom][width]
  std::vector<double> spreads_;  // [atom]; summed squares until finish()
};

}  // namespace ani::glue
