#include "model/type_elements.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "ani/error.h"
#include "ani/periodic_table.h"
#include "host/atom_masses.h"
#include "host/compat.h"
#include "lammps.h"
#include "model/element_map.h"

namespace ani::glue {
namespace {

enum Presence { absent, outside_group, in_group };

std::vector<int> presence_of_types(LAMMPS* lmp, int groupbit) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  std::vector<int> presence(atom.ntypes, absent);
  for (int i = 0; i < atom.nlocal; ++i) {
    int& own = presence[atom.type[i] - 1];
    own = std::max<int>(own, (atom.mask[i] & groupbit) != 0 ? in_group : outside_group);
  }
  MPI_Allreduce(MPI_IN_PLACE, presence.data(), atom.ntypes, MPI_INT, MPI_MAX, lmp->world);
  return presence;
}

// Stricter than a check of given elements need be, since a united CH2 is only 0.02 from nitrogen, and NH2
// 0.024 from oxygen. Of weights that round alike, as those of argon and calcium, none is chosen.
std::string element_of_mass(double mass) {
  Words close, rounded;
  for (int number = 1; number <= static_cast<int>(std::size(atomic_weights)); ++number) {
    const double weight = atomic_weights[number - 1];
    if (std::abs(mass - weight) < (weight < 20 ? 0.012 : 0.03)) close.push_back(element_symbol(number));
    if (mass == std::round(weight) || mass == std::round(10 * weight) / 10)
      rounded.push_back(element_symbol(number));
  }
  const Words& found = close.empty() ? rounded : close;
  return found.size() == 1 ? found[0] : "";
}

// Why no mass says what its element is, or nothing.
std::string doubt_of_masses(const LAMMPS& lmp, const std::vector<int>& presence) {
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  if (atom.rmass_flag != 0 && !has_repartitioned_masses(lmp)) return "each atom has its own mass";
  const std::vector<double> masses = type_masses(atom);
  for (int index = 0; index < atom.ntypes; ++index) {
    const bool is_helium = std::abs(masses[index] - atomic_weights[1]) < 0.001;
    if (presence[index] == absent || masses[index] < 1.05 || masses[index] > 6.1 || is_helium) continue;
    return "type " + std::to_string(index + 1) + " has mass " + number_text(masses[index]) +
           ", and beside such heavy hydrogens a nitrogen may weigh as much as a carbon";
  }
  return "";
}

}  // namespace

Keyword elements_keyword(std::optional<Words>& given, int type_count) {
  const auto read = [&given](const Words& symbols) {
    for (const std::string& symbol : symbols) {
      if (symbol == "NULL" || atomic_number(symbol) != 0) continue;
      throw Error("an element's symbol, such as Cl, or NULL for each of the " +
                  std::to_string(symbols.size()) + " atom types; '" + symbol + "' is neither");
    }
    given = symbols;
  };
  return {"elements", read, type_count};
}

std::string TypeElements::description() const {
  Words entries;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    if (!symbols[index].empty()) entries.push_back(std::to_string(index + 1) + "=" + symbols[index]);
  }
  return "types " + join(entries) + ", from " + source;
}

TypeElements find_type_elements(LAMMPS* lmp, int groupbit, const std::optional<Words>& given) {
  if (given) return {*given, "the elements keyword"};
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  Words symbols(atom.ntypes);
  for (int number = 1; number <= known_elements; ++number) {
    if (const int type = type_with_label(atom, element_symbol(number)); type > 0) {
      symbols[type - 1] = element_symbol(number);
    }
  }

  const std::vector<int> presence = presence_of_types(lmp, groupbit);
  const std::vector<double> masses = type_masses(atom);
  const std::string doubt = doubt_of_masses(*lmp, presence);
  std::set<std::string> sources;
  std::string fault;
  Words line;
  for (int index = 0; index < atom.ntypes; ++index) {
    std::string& symbol = symbols[index];
    const std::string type = std::to_string(index + 1);
    if (presence[index] == in_group) sources.insert(symbol.empty() ? "masses" : "type labels");
    if (symbol.empty() && doubt.empty()) symbol = element_of_mass(masses[index]);
    line.push_back(!symbol.empty() ? symbol : presence[index] == in_group ? "ELEMENT" + type : "NULL");
    if (!symbol.empty() || presence[index] != in_group || !fault.empty()) continue;
    fault = !doubt.empty()       ? doubt
            : masses[index] == 0 ? "type " + type + " has none"
                                 : "type " + type + " has mass " + number_text(masses[index]) +
                                       ", which is no one element's, and may be an isotope or a united atom";
  }
  if (fault.empty()) return {symbols, join({sources.begin(), sources.end()}, " and ")};
  throw Error("the masses do not tell the elements: " + fault +
              ". Name them, one for each type, by adding\n  elements " + join(line) + "\n");
}

}  // namespace ani::glue
