// The element of each atom type, for a fix: from its `elements` keyword, or else type labels, or else masses.
// Failures throw ani::Error.
#pragma once

#include <optional>
#include <string>

#include "ani/setup/keywords.h"
#include "host/ranks.h"

namespace ani::glue {

// "elements E1 E2 ...", which writes to `given`.
Keyword elements_keyword(std::optional<Words>& given, int type_count);

struct TypeElements {
  Words symbols;       // [type - 1]; NULL where the user says so, and empty where nothing does
  std::string source;  // of those in the group, as "masses"

  std::string description() const;
};

// Every rank must call this. It fails unless each type with atoms in the group gets a symbol or NULL.
TypeElements find_type_elements(LAMMPS* lmp, int groupbit, const std::optional<Words>& given);

}  // namespace ani::glue
