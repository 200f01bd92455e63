#include "checks/masses.h"

#include <algorithm>
#include <cmath>

#include "ani/periodic_table.h"

namespace ani::glue {
namespace {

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
  for (int hydrogens = 1; hydrogens <= 4; ++hydrogens) {  // a hydroxyl's oxygen can come to nitrogen's weight
    if (std::abs(mass + hydrogens * moved_to_hydrogen - weight) < 0.01) return true;
  }
  if (is_weight_of_any(mass, elements)) return false;
  const bool isotope = std::abs(mass - std::round(mass)) < rounding &&
                       mass > std::min(weight - 1.2, 0.94 * weight) &&
                       mass < std::max(weight + 2.6, 1.13 * weight);
  const bool repartitioned = mass < weight && mass > weight - 4 * moved_to_hydrogen - rounding;
  return isotope || repartitioned;
}

Words all_elements() {
  Words symbols;
  for (int number = 1; number <= known_elements; ++number) symbols.push_back(element_symbol(number));
  return symbols;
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
  const auto suits = [&](double mass, const std::string& element) {
    const std::optional<double> weight = atomic_weight(element);
    if (element == "H") return suits_hydrogen(mass);
    return weight && suits_heavy_atom(mass, *weight, moved_to_hydrogen, elements);
  };
  const bool all_alike =
      std::count(masses.begin(), masses.end(), masses[0]) == static_cast<long>(masses.size());

  Words findings;
  for (std::size_t index = 0; index < masses.size(); ++index) {
    const double mass = masses[index];
    if (!atomic_weight(symbols[index]) || mass == 0 || suits(mass, symbols[index])) continue;
    // A mass that is nobody's was chosen on purpose.
    const bool is_a_weight = mass != std::round(mass) && is_weight_of_any(mass, all_elements());
    const bool suits_another = std::any_of(elements.begin(), elements.end(),
                                           [&](const std::string& other) { return suits(mass, other); });
    if (all_alike ? masses.size() > 1 || !is_a_weight : !is_a_weight && !suits_another) continue;
    const std::optional<std::string> other = element_with_mass(mass, is_a_weight ? all_elements() : elements);
    findings.push_back("type " + std::to_string(index + 1) + " is " + symbols[index] + " but has mass " +
                       number_text(mass) + (other ? ", that of " + *other : ""));
  }
  if (findings.empty()) return "";
  return "masses contradict the elements: " + join(findings, "; ") + ". Check the order of the elements";
}

}  // namespace ani::glue
