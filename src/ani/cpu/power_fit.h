#pragma once

#include <vector>

namespace ani::cpu {

// section_power(base, zeta) is small unless the base is near 1. So a short polynomial in base - 1, squared
// this many times, matches it from 0 to 1, at a third of the cost of a logarithm and an exponential.
inline constexpr int power_squarings = 3;

// That polynomial's coefficients, highest power first. Empty if none is within the absolute tolerance, as
// happens for a very small or large zeta.
std::vector<double> fit_section_power(double zeta, double tolerance);

}  // namespace ani::cpu
