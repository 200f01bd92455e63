#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace ani {

inline constexpr std::string_view periodic_table =
    " H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr"
    " Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu"
    " Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr"
    " Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og ";

// Zero for text that is not an element's symbol.
inline int atomic_number(const std::string& symbol) {
  const std::size_t place = periodic_table.find(' ' + symbol + ' ');
  if (place == std::string_view::npos || symbol.find(' ') != std::string::npos) return 0;
  return static_cast<int>(std::count(periodic_table.begin(), periodic_table.begin() + place + 1, ' '));
}

inline constexpr int known_elements = 118;

// For atomic numbers from 1 to known_elements.
inline std::string element_symbol(int number) {
  std::size_t start = 0;
  for (int spaces = 0; spaces < number; ++spaces) start = periodic_table.find(' ', start) + 1;
  return std::string(periodic_table.substr(start, periodic_table.find(' ', start) - start));
}

// These two tables run from hydrogen to uranium.

// Standard atomic weights, in g/mol.
inline constexpr double atomic_weights[] = {
    1.008,  4.0026, 6.94,   9.0122, 10.81,  12.011, 14.007, 15.999, 18.998, 20.180, 22.990, 24.305,
    26.982, 28.085, 30.974, 32.06,  35.45,  39.95,  39.098, 40.078, 44.956, 47.867, 50.942, 51.996,
    54.938, 55.845, 58.933, 58.693, 63.546, 65.38,  69.723, 72.630, 74.922, 78.971, 79.904, 83.798,
    85.468, 87.62,  88.906, 91.224, 92.906, 95.95,  98,     101.07, 102.91, 106.42, 107.87, 112.41,
    114.82, 118.71, 121.76, 127.60, 126.90, 131.29, 132.91, 137.33, 138.91, 140.12, 140.91, 144.24,
    145,    150.36, 151.96, 157.25, 158.93, 162.50, 164.93, 167.26, 168.93, 173.05, 174.97, 178.49,
    180.95, 183.84, 186.21, 190.23, 192.22, 195.08, 196.97, 200.59, 204.38, 207.2,  208.98, 209,
    210,    222,    223,    226,    227,    232.04, 231.04, 238.03};

// Single-bond radii in angstrom, as the D3 dispersion correction has them (doi:10.1063/1.3382344).
inline constexpr double covalent_radii[] = {
    0.32, 0.46, 1.20, 0.94, 0.77, 0.75, 0.71, 0.63, 0.64, 0.67, 1.40, 1.25, 1.13, 1.04, 1.10, 1.02,
    0.99, 0.96, 1.76, 1.54, 1.33, 1.22, 1.21, 1.10, 1.07, 1.04, 1.00, 0.99, 1.01, 1.09, 1.12, 1.09,
    1.15, 1.10, 1.14, 1.17, 1.89, 1.67, 1.47, 1.39, 1.32, 1.24, 1.15, 1.13, 1.13, 1.08, 1.15, 1.23,
    1.28, 1.26, 1.26, 1.23, 1.32, 1.31, 2.09, 1.76, 1.62, 1.47, 1.58, 1.57, 1.56, 1.55, 1.51, 1.52,
    1.51, 1.50, 1.49, 1.49, 1.48, 1.53, 1.46, 1.37, 1.31, 1.23, 1.18, 1.16, 1.11, 1.12, 1.13, 1.32,
    1.30, 1.30, 1.36, 1.31, 1.38, 1.42, 2.01, 1.81, 1.67, 1.58, 1.52, 1.53};

inline std::optional<double> atomic_weight(const std::string& symbol) {
  const std::size_t number = atomic_number(symbol);
  if (number == 0 || number > std::size(atomic_weights)) return std::nullopt;
  return atomic_weights[number - 1];
}

inline std::optional<double> covalent_radius(const std::string& symbol) {
  const std::size_t number = atomic_number(symbol);
  if (number == 0 || number > std::size(covalent_radii)) return std::nullopt;
  return covalent_radii[number - 1];
}

}  // namespace ani
