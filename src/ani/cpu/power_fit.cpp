#include "ani/cpu/power_fit.h"

#include <algorithm>
#include <cmath>

#include "ani/terms.h"

namespace ani::cpu {
namespace {

using Wide = long double;

// Interpolates the power's root at Chebyshev nodes between `lowest_base` and 1.
std::vector<double> interpolate_root(Wide zeta, int terms, Wide lowest_base) {
  std::vector<Wide> nodes(terms), values(terms);
  for (int n = 0; n < terms; ++n) {
    nodes[n] = (lowest_base - 1) / 2 * (1 - std::cos(pi * (n + 0.5) / terms));
    values[n] = std::pow(section_power(1 + nodes[n], zeta), Wide{1} / (1 << power_squarings));
  }
  // Newton's divided differences, then his nested form multiplied out.
  for (int order = 1; order < terms; ++order) {
    for (int n = terms - 1; n >= order; --n)
      values[n] = (values[n] - values[n - 1]) / (nodes[n] - nodes[n - order]);
  }
  for (int node = terms - 2; node >= 0; --node) {
    for (int n = node; n < terms - 1; ++n) values[n] -= nodes[node] * values[n + 1];
  }
  return {values.rbegin(), values.rend()};
}

bool fits(const std::vector<double>& coefficients, double zeta, double tolerance) {
  // Large coefficients would cancel, and leave mostly rounding in single precision.
  if (std::any_of(coefficients.begin(), coefficients.end(), [](double c) { return std::abs(c) > 100; }))
    return false;
  constexpr int samples = 500;
  for (int sample = samples; sample >= 0; --sample) {
    const double base = static_cast<double>(sample) / samples;
    double power = 0;
    for (const double coefficient : coefficients) power = power * (base - 1) + coefficient;
    for (int n = 0; n < power_squarings; ++n) power *= power;
    if (!(std::abs(power - section_power(base, zeta)) <= tolerance)) return false;
  }
  return true;
}

}  // namespace

std::vector<double> fit_section_power(double zeta, double tolerance) {
  constexpr int most_terms = 24;
  for (int terms = 2; terms <= most_terms; ++terms) {
    for (int percent = 2; percent < 90; percent += 4) {
      std::vector<double> coefficients = interpolate_root(zeta, terms, percent / 100.0);
      if (fits(coefficients, zeta, tolerance)) return coefficients;
    }
  }
  return {};
}

}  // namespace ani::cpu
