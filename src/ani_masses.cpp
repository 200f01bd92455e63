#include "ani_masses.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "ani/periodic_table.h"

namespace ani::glue {
namespace {

// Standard atomic weights in g/mol, from hydrogen to uranium.
constexpr double weights[] = {
    1.008,  4.0026, 6.94,   9.0122, 10.81,  12.011, 14.007, 15.999, 18.998, 20.180, 22.990, 24.305,
    26.982, 28.085, 30.974, 32.06,  35.45,  39.95,  39.098, 40.078, 44.956, 47.867, 50.942, 51.996,
    54.938, 55.845, 58.933, 58.693, 63.546, 65.38,  69.723, 72.630, 74.922, 78.971, 79.904, 83.798,
    85.468, 87.62,  88.906, 91.224, 92.906, 95.95,  98,     101.07, 102.91, 106.42, 107.87, 112.41,
    114.82, 118.71, 121.76, 127.60, 126.90, 131.29, 132.91, 137.33, 138.91, 140.12, 140.91, 144.24,
    145,    150.36, 151.96, 157.25, 158.93, 162.50, 164.93, 167.26, 168.93, 173.05, 174.97, 178.49,
    180.95, 183.84, 186.21, 190.23, 192.22, 195.08, 196.97, 200.59, 204.38, 207.2,  208.98, 209,
    210,    222,    223,    226,    227,    232.04, 231.04, 238.03};

std::optional<double> atomic_weight(const std::string& symbol) {
  const std::size_t number = atomic_number(symbol);
  if (number == 0 || number > std::size(weights)) return std::nullopt;
  return weights[number - 1];
}

constexpr double rounding = 0.1;  // of a typed mass; also the largest mass defect of an isotope

// From protium to tritium, and any repartitioning in use.
bool suits_hydrogen(double mass) { return mass > 0.9 && mass < 6.1; }

// Within 0.0035 a mass is a standard weight as typed, and not the isotope beside it: 14.007 is nitrogen,
// and 14.003 is carbon-14.
bool is_weight_of_any(double mass, const Words& elements) {
  return std::any_of(elements.begin(), elements.end(), [&](const std::string& element) {
    return std::abs(mass - atomic_weight(element).value_or(0)) < 0.0035;
  });
}

bool suits_heavy_atom(double mass, double weight, double moved_to_hydrogen, const Words& elements) {
  if (std::abs(mass - weight) < rounding) return true;
  if (is_weight_of_any(mass, elements)) return false;
  const bool isotope = std::abs(mass - std::round(mass)) < rounding &&
                       mass > std::min(weight - 1.2, 0.94 * weight) &&
                       mass < std::max(weight + 2.6, 1.13 * weight);
  const bool repartitioned = mass < weight && mass > weight - 4 * moved_to_hydrogen - rounding;
  return isotope || repartitioned;
}

}  // namespace

std::optional<std::string> element_with_mass(double mass, const Words& elements) {
  for (const std::string& element : elements) {
    const std::optional<double> weight = atomic_weight(element);
    if (weight && std::abs(mass - *weight) < rounding) return element;
  }
  return std::nullopt;
}

std::string contradicting_masses(const std::vector<double>& masses, const Words& symbols,
                                 const Words& elements) {
  double moved_to_hydrogen = 0;
  for (std::size_t index = 0; index < masses.size(); ++index) {
    if (symbols[index] != "H" || !suits_hydrogen(masses[index])) continue;
    moved_to_hydrogen = std::max(moved_to_hydrogen, masses[index] - *atomic_weight("H"));
  }
  Words findings;
  for (std::size_t index = 0; index < masses.size(); ++index) {
    const double mass = masses[index];
    const std::optional<double> weight = atomic_weight(symbols[index]);
    if (!weight || mass == 0) continue;
    if (symbols[index] == "H" ? suits_hydrogen(mass)
                              : suits_heavy_atom(mass, *weight, moved_to_hydrogen, elements)) {
      continue;
    }
    const std::optional<std::string> other = element_with_mass(mass, elements);
    findings.push_back("type " + std::to_string(index + 1) + " is " + symbols[index] + " but has mass " +
                       number_text(mass) + (other ? ", that of " + *other : ""));
  }
  if (findings.empty()) return "";
  return "masses contradict the elements: " + join(findings, "; ") +
         ". Check the order of the elements in pair_coeff";
}

}  // namespace ani::glue
