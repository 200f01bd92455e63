// Whether self energies, in hartree, can be their elements'. The tool's self_energies.py has the same rules.
#include <algorithm>
#include <cmath>
#include <iomanip>

#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/periodic_table.h"

namespace ani::io {
namespace {

constexpr int boron = 5;
constexpr int neon = 10;
constexpr int argon = 18;

// Thomas-Fermi theory with Scott's and Schwinger's corrections, good to 1% from carbon on.
double atom_energy(int number) {
  return -0.7687 * std::pow(number, 7.0 / 3) + 0.5 * number * number - 0.2699 * std::pow(number, 5.0 / 3);
}

bool near(double energy, double expected, double share) {
  return std::abs(energy - expected) <= 0.3 + share * std::abs(expected);
}

bool is_all_electron(int number, double energy) {
  const double relativity = 0.25 * std::pow(number / 137.0, 2);
  return near(energy, atom_energy(number), 0.02 + relativity);
}

// Zero, an atomisation or tight-binding energy, or that of the electrons outside a pseudopotential.
bool is_coreless(int number, double energy) {
  if (number > argon) return atom_energy(number) <= energy && energy <= 0.1;
  return (-0.8 * std::min(number, 8) <= energy && energy <= 0.1) ||
         (number > 2 && near(energy, -0.135 * std::pow(number - 2, 2.66), 0.1)) ||
         (number > neon && near(energy, -0.127 * std::pow(number - neon, 2.45), 0.1));
}

}  // namespace

void require_plausible_self_energies(const Model& model) {
  // No method freezes the core of one element from B to Ne and not of another.
  bool all_electron = false;
  for (int element = 0; element < model.element_count(); ++element) {
    const int number = atomic_number(model.elements[element]);
    all_electron |=
        number >= boron && number <= neon && is_all_electron(number, model.self_energies[element]);
  }
  for (int element = 0; element < model.element_count(); ++element) {
    const int number = atomic_number(model.elements[element]);
    const double energy = model.self_energies[element];
    const bool may_lack_core = number > neon || !all_electron;
    if (is_all_electron(number, energy) || (may_lack_core && is_coreless(number, energy))) continue;
    fail("the self energy of ", model.elements[element], ", ", energy,
         ", is implausible: that atom has about ", std::setprecision(4), atom_energy(number),
         " hartree. Check for a number that is cut off, in another unit, or another element's");
  }
}

}  // namespace ani::io
