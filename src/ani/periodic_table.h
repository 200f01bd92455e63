#pragma once

#include <algorithm>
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

}  // namespace ani
