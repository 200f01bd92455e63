#pragma once

#include <string>
#include <vector>

#include "ani/model.h"
#include "support/structure.h"

namespace ani::test {

// Reads the project's own LAMMPS data files: atomic style, in the order of their ids. The result is periodic.
Structure read_data_file(const std::string& path, const Model& model,
                         const std::vector<std::string>& symbols);

}  // namespace ani::test
