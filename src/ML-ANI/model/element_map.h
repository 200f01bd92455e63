// Which of the model's elements each atom type is. Failures throw ani::Error.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ani/words.h"

namespace LAMMPS_NS {
class Atom;
}

namespace ani::glue {

class ElementMap {
 public:
  ElementMap() = default;
  // One symbol or NULL per type. An empty symbol is a surplus type, which must have no atoms.
  ElementMap(Words symbols, const Words& elements);

  const Words& symbols() const { return symbols_; }  // [type - 1]
  const std::string& symbol(int type) const { return symbols_[type - 1]; }
  const std::vector<int>& element_of_type() const { return element_of_type_; }  // [type]

  bool has_element(int type) const { return element_of_type_[type] >= 0; }
  bool is_null(int type) const { return symbol(type) == "NULL"; }
  bool is_surplus(int type) const { return symbol(type).empty(); }
  bool has_null_types() const { return std::count(symbols_.begin(), symbols_.end(), "NULL") > 0; }
  bool has_surplus_types() const { return !symbols_.empty() && symbols_.back().empty(); }

  std::string description() const;

 private:
  Words symbols_;
  std::vector<int> element_of_type_;
};

// The symbols that a pair_coeff line gives, or else the type labels. Messages continue `line_start`, which is
// that line up to its model.
Words choose_symbols(const LAMMPS_NS::Atom& atom, const Words& given, const Words& elements,
                     const std::string& line_start);

// lammps-ani's rule: type k is the model's k-th element.
Words symbols_in_model_order(int type_count, const Words& elements);

// As pair_coeff takes them, with NULL for a surplus type.
std::string as_arguments(Words symbols);

// [type - 1], and 0 where none is set.
std::vector<double> type_masses(const LAMMPS_NS::Atom& atom);

}  // namespace ani::glue
