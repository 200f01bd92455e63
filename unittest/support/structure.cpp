#include "support/structure.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <random>

namespace ani::test {
namespace {

Vec3<double> cross(const Vec3<double>& a, const Vec3<double>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The lattice translations that can bring an atom within `reach` of another.
std::vector<Vec3<double>> translations(const Structure& structure, double reach) {
  std::vector<Vec3<double>> shifts{{0, 0, 0}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!structure.periodic[axis]) continue;
    const Vec3<double> normal = cross(structure.cell[(axis + 1) % 3], structure.cell[(axis + 2) % 3]);
    const double height = std::abs(dot(normal, structure.cell[axis])) / std::sqrt(dot(normal, normal));
    const int images = static_cast<int>(reach / height) + 2;
    for (const Vec3<double>& shift : std::vector(shifts)) {
      for (int image = -images; image <= images; ++image) {
        if (image != 0) shifts.push_back(shift + static_cast<double>(image) * structure.cell[axis]);
      }
    }
  }
  shifts.erase(shifts.begin());
  return shifts;
}

void fold(std::vector<double>& rows, const std::vector<int>& owners, std::size_t owned) {
  const std::size_t width = owners.empty() ? 0 : rows.size() / owners.size();
  for (std::size_t atom = owned; atom < owners.size(); ++atom) {
    for (std::size_t c = 0; c < width; ++c) rows[owners[atom] * width + c] += rows[atom * width + c];
  }
  rows.resize(owned * width);
}

}  // namespace

Structure random_molecule(int atoms, int elements, unsigned seed, double spacing) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> jitter(0.25, 0.75);
  const int side = static_cast<int>(std::ceil(std::cbrt(atoms) - 1e-9));
  Structure structure;
  for (int atom = 0; atom < atoms; ++atom) {
    const auto coordinate = [&](int cell) { return spacing * (cell % side + jitter(random)); };
    structure.positions.push_back(
        {coordinate(atom), coordinate(atom / side), coordinate(atom / side / side)});
    structure.elements.push_back(static_cast<int>(random() % elements));
  }
  const double length = side * spacing;
  structure.cell = {{{length, 0, 0}, {0, length, 0}, {0, 0, length}}};
  return structure;
}

Structure random_crystal(int atoms, int elements, unsigned seed, double spacing) {
  Structure structure = random_molecule(atoms, elements, seed, spacing);
  structure.periodic = {true, true, true};
  return transformed(structure, {{{1, 0.2, -0.1}, {0, 1.05, 0.15}, {0, 0, 1.1}}});
}

Vec3<double> operator*(const Matrix& matrix, const Vec3<double>& vector) {
  return {dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)};
}

Structure transformed(Structure structure, const Matrix& matrix) {
  for (Vec3<double>& position : structure.positions) position = matrix * position;
  for (Vec3<double>& edge : structure.cell) edge = matrix * edge;
  return structure;
}

System make_system(const Structure& structure, double list_cutoff) {
  std::vector<Vec3<double>> positions = structure.positions;
  std::vector<int> owners(structure.size());
  std::iota(owners.begin(), owners.end(), 0);
  // A sphere around all that any atom reaches rules out most images at once.
  Vec3<double> middle{};
  for (const Vec3<double>& x : positions) middle += (1.0 / structure.size()) * x;
  double radius = 0;
  for (const Vec3<double>& x : positions)
    radius = std::max(radius, std::sqrt(dot(x - middle, x - middle)) + list_cutoff);
  for (const Vec3<double>& shift : translations(structure, list_cutoff)) {
    for (int atom = 0; atom < structure.size(); ++atom) {
      const Vec3<double> image = structure.positions[atom] + shift;
      const auto reaches = [&](const Vec3<double>& x) {
        return dot(image - x, image - x) < list_cutoff * list_cutoff;
      };
      if (dot(image - middle, image - middle) > radius * radius) continue;
      if (std::none_of(structure.positions.begin(), structure.positions.end(), reaches)) continue;
      positions.push_back(image);
      owners.push_back(atom);
    }
  }
  // Type 0 is the hidden one, so that no type equals its element.
  std::vector<int> types, element_of_type{no_element};
  for (const int owner : owners) {
    types.push_back(structure.elements[owner] + 1);
    while (static_cast<int>(element_of_type.size()) <= types.back()) {
      element_of_type.push_back(element_of_type.back() + 1);
    }
  }
  System system{Cluster(positions, types, element_of_type, structure.size(), list_cutoff), owners};
  system.cluster.set_owners(owners);
  return system;
}

Evaluation evaluate(Engine& engine, const System& system, const Request& request) {
  const Neighborhood atoms = system.cluster.neighborhood();
  Evaluation evaluation = evaluate(engine, atoms, request);
  for (std::vector<double>* rows : {&evaluation.forces, &evaluation.atom_energies, &evaluation.atom_virials,
                                    &evaluation.centroid_virials}) {
    fold(*rows, system.owners, atoms.owned_count);
  }
  return evaluation;
}

}  // namespace ani::test
