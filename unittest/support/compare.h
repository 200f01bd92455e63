// Comparisons that fail on NaN and on a wrong length.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "ani/cluster.h"

namespace ani::test {

testing::AssertionResult all_near(const std::vector<double>& found, const std::vector<double>& expected,
                                  double tolerance);

// The error allowed in a per-atom value, in kcal/mol and angstrom, among values as large as `size`.
double tolerance(Precision precision, double size);

// Every output, each to its tolerance.
testing::AssertionResult agree(const Evaluation& found, const Evaluation& expected, Precision precision);

// Every output, bit for bit.
testing::AssertionResult identical(const Evaluation& found, const Evaluation& expected);

}  // namespace ani::test
