#pragma once

namespace ani {

inline constexpr double kcal_per_hartree = 627.5094738898777;  // kcal/mol
inline constexpr double ev_per_hartree = 27.211386024367243;

}  // namespace ani
