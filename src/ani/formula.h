#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ani {

// How many atoms there are of each element, by symbol.
using ElementCounts = std::map<std::string, std::int64_t>;

// In Hill order: C, H and then the rest by alphabet, or all by alphabet where there is no carbon.
inline std::string hill_formula(ElementCounts counts) {
  std::string formula;
  const auto write = [&](const std::string& symbol, std::int64_t& count) {
    if (count > 0) formula += count == 1 ? symbol : symbol + std::to_string(count);
    count = 0;
  };
  if (counts["C"] > 0) {
    write("C", counts["C"]);
    write("H", counts["H"]);
  }
  for (auto& [symbol, count] : counts) write(symbol, count);
  return formula;
}

}  // namespace ani
