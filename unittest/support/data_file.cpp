#include "support/data_file.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace ani::test {

Structure read_data_file(const std::string& path, const Model& model,
                         const std::vector<std::string>& symbols) {
  std::ifstream file(path);
  Structure structure;
  structure.periodic = {true, true, true};
  Matrix& cell = structure.cell;
  std::string line;
  while (std::getline(file, line) && line.rfind("Atoms", 0) != 0) {
    std::istringstream words(line);
    double first = 0, second = 0, third = 0;
    words >> first >> second >> third;
    const auto has = [&](const char* keyword) { return line.find(keyword) != std::string::npos; };
    if (has("xlo xhi")) cell[0].x = second - first;
    if (has("ylo yhi")) cell[1].y = second - first;
    if (has("zlo zhi")) cell[2].z = second - first;
    if (has("xy xz yz")) {
      cell[1].x = first;
      cell[2].x = second;
      cell[2].y = third;
    }
  }
  int id = 0, type = 0;
  Vec3<double> position{};
  while (file >> id >> type >> position.x >> position.y >> position.z) {
    const auto element = std::find(model.elements.begin(), model.elements.end(), symbols.at(type - 1));
    structure.elements.push_back(static_cast<int>(element - model.elements.begin()));
    structure.positions.push_back(position);
  }
  if (id == 0 || id != structure.size()) throw std::runtime_error("cannot read the atoms of " + path);
  return structure;
}

}  // namespace ani::test
