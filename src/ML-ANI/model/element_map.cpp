#include "model/element_map.h"

#include <algorithm>
#include <utility>

#include "ani/error.h"
#include "ani/neighborhood.h"
#include "checks/masses.h"
#include "host/compat.h"

namespace ani::glue {

ElementMap::ElementMap(Words symbols, const Words& elements)
    : symbols_(std::move(symbols)), element_of_type_(symbols_.size() + 1, no_element) {
  for (int type = 1; type <= static_cast<int>(symbols_.size()); ++type) {
    if (is_null(type) || is_surplus(type)) continue;
    const auto element = std::find(elements.begin(), elements.end(), symbol(type));
    if (element == elements.end()) {
      throw Error("unknown element '" + symbol(type) + "' for type " + std::to_string(type) +
                  ". The model has " + join(elements) + "; NULL leaves a type to another pair style");
    }
    element_of_type_[type] = static_cast<int>(element - elements.begin());
  }
  if (*std::max_element(element_of_type_.begin(), element_of_type_.end()) == no_element) {
    throw Error("every type is NULL. Give at least one of the model's elements: " + join(elements));
  }
}

std::string ElementMap::description() const {
  Words entries;
  for (int type = 1; type <= static_cast<int>(symbols_.size()); ++type) {
    entries.push_back(std::to_string(type) + "=" + (is_surplus(type) ? "unused" : symbol(type)));
  }
  return join(entries);
}

Words choose_symbols(const LAMMPS_NS::Atom& atom, const Words& given, const Words& elements,
                     const std::string& line_start) {
  if (static_cast<int>(given.size()) == atom.ntypes) return given;

  Words symbols(atom.ntypes);
  for (const std::string& element : elements) {
    if (const int type = type_with_label(atom, element); type > 0) symbols[type - 1] = element;
  }
  if (given.empty() && std::count(symbols.begin(), symbols.end(), "") == 0) return symbols;

  const std::vector<double> masses = type_masses(atom);
  for (int index = 0; index < atom.ntypes; ++index) {
    if (!symbols[index].empty()) continue;
    symbols[index] =
        element_with_mass(masses[index], elements).value_or("ELEMENT" + std::to_string(index + 1));
  }
  const std::string types = std::to_string(atom.ntypes) + (atom.ntypes == 1 ? " atom type" : " atom types");
  const std::string cause =
      given.empty() ? "pair_coeff names no elements, and type labels do not give them for the " + types
                    : "pair_coeff names " + std::to_string(given.size()) +
                          (given.size() == 1 ? " element for " : " elements for ") + types;
  throw Error(cause + ". Give each type, in order, NULL or one of " + join(elements) + ":\n  " + line_start +
              " " + join(symbols) + "\n");
}

Words symbols_in_model_order(int type_count, const Words& elements) {
  Words symbols = elements;
  symbols.resize(type_count);
  return symbols;
}

std::string as_arguments(Words symbols) {
  std::replace(symbols.begin(), symbols.end(), std::string(), std::string("NULL"));
  return join(symbols);
}

std::vector<double> type_masses(const LAMMPS_NS::Atom& atom) {
  std::vector<double> masses(atom.ntypes);
  for (int type = 1; type <= atom.ntypes; ++type) {
    if (atom.mass != nullptr && atom.mass_setflag[type] != 0) masses[type - 1] = atom.mass[type];
  }
  return masses;
}

}  // namespace ani::glue
