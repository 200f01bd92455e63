#include "gpu/periodic_list.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

namespace ani::test {
namespace {

using Triple = std::array<int, 3>;

struct Atom {
  bool is_ghost;
  Triple bin;
  Vec3<double> position;
  int element;
};

template <class Visit>
void for_each_triple(const Triple& first, const Triple& last, Visit visit) {
  for (int x = first[0]; x <= last[0]; ++x) {
    for (int y = first[1]; y <= last[1]; ++y) {
      for (int z = first[2]; z <= last[2]; ++z) visit(Triple{x, y, z});
    }
  }
}

// The cell must be wider than the cutoff.
std::vector<Atom> replicate(const Structure& cell, const Triple& copies, double cutoff) {
  const std::array sides{cell.cell[0].x, cell.cell[1].y, cell.cell[2].z};
  std::vector<Atom> atoms;
  for_each_triple({-1, -1, -1}, copies, [&](const Triple& copy) {
    for (int index = 0; index < cell.size(); ++index) {
      std::array x{cell.positions[index].x, cell.positions[index].y, cell.positions[index].z};
      Atom atom{false, {}, {}, cell.elements[index]};
      bool is_needed = true;
      for (int axis = 0; axis < 3; ++axis) {
        x[axis] += (copy[axis] - std::floor(x[axis] / sides[axis])) * sides[axis];
        atom.bin[axis] = static_cast<int>(std::floor(x[axis] / cutoff));
        atom.is_ghost |= copy[axis] < 0 || copy[axis] == copies[axis];
        is_needed &= x[axis] > -cutoff && x[axis] < copies[axis] * sides[axis] + cutoff;
      }
      atom.position = {x[0], x[1], x[2]};
      if (is_needed) atoms.push_back(atom);
    }
  });
  std::stable_sort(atoms.begin(), atoms.end(), [](const Atom& a, const Atom& b) {
    return std::tie(a.is_ghost, a.bin) < std::tie(b.is_ghost, b.bin);
  });
  return atoms;
}

}  // namespace

Cluster periodic_list(const Structure& cell, const Triple& copies, int elements, double list_cutoff) {
  const std::vector<Atom> atoms = replicate(cell, copies, list_cutoff);
  std::map<Triple, std::vector<int>> bins;
  std::vector<Vec3<double>> positions;
  std::vector<int> types;
  for (const Atom& atom : atoms) {
    bins[atom.bin].push_back(static_cast<int>(types.size()));
    positions.push_back(atom.position);
    types.push_back(atom.element);
  }

  Cluster::Rows rows(
      std::count_if(atoms.begin(), atoms.end(), [](const Atom& atom) { return !atom.is_ghost; }));
  for (int centre = 0; centre < static_cast<int>(rows.size()); ++centre) {
    const auto [x, y, z] = atoms[centre].bin;
    for_each_triple({x - 1, y - 1, z - 1}, {x + 1, y + 1, z + 1}, [&](const Triple& bin) {
      for (const int other : bins[bin]) {
        const Vec3<double> d = positions[other] - positions[centre];
        if (other != centre && dot(d, d) < list_cutoff * list_cutoff) rows[centre].push_back(other);
      }
    });
  }
  std::vector<int> element_of_type(elements);
  std::iota(element_of_type.begin(), element_of_type.end(), 0);
  return {positions, types, element_of_type, rows};
}

}  // namespace ani::test
