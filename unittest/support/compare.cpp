#include "support/compare.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace ani::test {
namespace {

struct Output {
  const char* name;
  std::vector<double> values;
  bool is_total;
  bool is_energy;
};

std::vector<Output> outputs(const Evaluation& e) {
  return {{"energy", {e.energy}, true, true},
          {"member energies", e.member_energies, true, true},
          {"virial", {e.virial.begin(), e.virial.end()}, true, false},
          {"atom energies", e.atom_energies, false, true},
          {"forces", e.forces, false, false},
          {"atom virials", e.atom_virials, false, false},
          {"centroid virials", e.centroid_virials, false, false}};
}

template <class Tolerance>
testing::AssertionResult compare(const Evaluation& found, const Evaluation& expected,
                                 Tolerance tolerance_of) {
  if (found.status.bad_atom)
    return testing::AssertionFailure() << "atom " << *found.status.bad_atom << " is bad";
  if (found.status.crowded_atom)
    return testing::AssertionFailure() << "atom " << *found.status.crowded_atom << " is crowded";
  const std::vector<Output> ours = outputs(found), theirs = outputs(expected);
  for (std::size_t index = 0; index < ours.size(); ++index) {
    testing::AssertionResult result =
        all_near(ours[index].values, theirs[index].values, tolerance_of(theirs[index]));
    if (!result) return result << " in the " << ours[index].name;
  }
  return testing::AssertionSuccess();
}

}  // namespace

testing::AssertionResult all_near(const std::vector<double>& found, const std::vector<double>& expected,
                                  double tolerance) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure()
           << found.size() << " values where " << expected.size() << " were expected";
  }
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (std::abs(found[index] - expected[index]) <= tolerance) continue;
    return testing::AssertionFailure()
           << "value " << index << " is " << found[index] << ", not " << expected[index] << ": off by "
           << found[index] - expected[index] << ", over " << tolerance;
  }
  return testing::AssertionSuccess();
}

double tolerance(Precision precision, double size) {
  return precision == Precision::float32 ? 2e-3 + 5e-5 * size : 1e-7 + 1e-9 * size;
}

testing::AssertionResult agree(const Evaluation& found, const Evaluation& expected, Precision precision) {
  const auto atoms = static_cast<double>(std::max<std::size_t>(1, expected.forces.size() / 3));
  return compare(found, expected, [&](const Output& output) {
    // An energy is mostly exact self energy: its rounding follows the size of the forces.
    const double size = largest(output.is_energy ? expected.forces : output.values);
    return tolerance(precision, size) + (output.is_total ? (atoms - 1) * tolerance(precision, 0) : 0);
  });
}

testing::AssertionResult identical(const Evaluation& found, const Evaluation& expected) {
  return compare(found, expected, [](const Output&) { return 0.0; });
}

}  // namespace ani::test
