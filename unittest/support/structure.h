// Molecules and periodic cells, evaluated as LAMMPS would: with ghost images folded back onto their owners.
#pragma once

#include <array>
#include <vector>

#include "ani/cluster.h"

namespace ani::test {

struct Structure {
  std::vector<Vec3<double>> positions;
  std::vector<int> elements;  // the model's indices, or no_element
  std::array<Vec3<double>, 3> cell{};
  std::array<bool, 3> periodic{};

  int size() const { return static_cast<int>(positions.size()); }
};

// Atoms on a jittered grid at about a liquid's density, or at `spacing` angstrom.
Structure random_molecule(int atoms, int elements, unsigned seed, double spacing = 1.9);
// The same in a periodic cell with three different tilts.
Structure random_crystal(int atoms, int elements, unsigned seed, double spacing = 1.9);

using Matrix = std::array<Vec3<double>, 3>;  // rows
Vec3<double> operator*(const Matrix& matrix, const Vec3<double>& vector);
Structure transformed(Structure structure, const Matrix& matrix);

// A structure with its ghosts and its list.
struct System {
  Cluster cluster;
  std::vector<int> owners;  // [atom]
};

System make_system(const Structure& structure, double list_cutoff);

Evaluation evaluate(Engine& engine, const System& system, const Request& request);

}  // namespace ani::test
