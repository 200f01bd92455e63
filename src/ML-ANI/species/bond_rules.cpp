#include "species/bond_rules.h"

#include <algorithm>
#include <set>

#include "ani/error.h"
#include "ani/periodic_table.h"
#include "ani/words.h"

namespace ani::species {
namespace {

// In angstrom. A margin and not a factor, since H2 is much longer than two hydrogen radii.
constexpr double stretch = 0.45;

double default_cutoff(const std::string& a, const std::string& b) {
  const auto first = covalent_radius(a), second = covalent_radius(b);
  if (first && second) return *first + *second + stretch;
  throw Error("no covalent radius is known beyond uranium. Add 'cutoff " + a + " " + b + " R'");
}

}  // namespace

BondRules::BondRules(const std::vector<std::string>& type_symbols, const GivenCutoffs& given, double angstrom)
    : angstrom_(angstrom), longest_cap_(angstrom) {
  std::set<int> present;
  for (const std::string& symbol : type_symbols) {
    const int element = elements_.emplace_back(symbol.empty() ? unknown_element : atomic_number(symbol));
    if (element > 0) present.insert(element);
    stride_ = std::max(stride_, element + 1);
  }
  caps_.resize(stride_ * stride_);

  Words pairs;
  for (const int a : present)
    for (const int b : present) {
      if (b < a) continue;
      const auto found = given.find({a, b});
      const double cutoff = found != given.end()
                                ? found->second
                                : default_cutoff(element_symbol(a), element_symbol(b)) * angstrom;
      caps_[a * stride_ + b] = caps_[b * stride_ + a] = cutoff + angstrom;
      longest_cap_ = std::max(longest_cap_, cutoff + angstrom);
      pairs.push_back(element_symbol(a) + "-" + element_symbol(b) + " " + number_text(cutoff));
    }
  description_ = join(pairs, ", ");
}

}  // namespace ani::species
