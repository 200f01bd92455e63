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

PeriodicList::PeriodicList(const Structure& cell, const Triple& copies, int elements, double list_cutoff)
    : element_of_type_(elements) {
  std::iota(element_of_type_.begin(), element_of_type_.end(), 0);
  const std::vector<Atom> atoms = replicate(cell, copies, list_cutoff);
  std::map<Triple, std::vector<int>> bins;
  for (const Atom& atom : atoms) {
    const int index = static_cast<int>(types_.size());
    bins[atom.bin].push_back(index);
    if (!atom.is_ghost) centres_.push_back(index);
    positions_.insert(positions_.end(), {atom.position.x, atom.position.y, atom.position.z});
    types_.push_back(atom.element);
  }

  rows_.resize(centres_.size());
  for (const int centre : centres_) {
    const auto [x, y, z] = atoms[centre].bin;
    for_each_triple({x - 1, y - 1, z - 1}, {x + 1, y + 1, z + 1}, [&](const Triple& bin) {
      for (const int other : bins[bin]) {
        const Vec3<double> d = atoms[other].position - atoms[centre].position;
        if (other != centre && dot(d, d) < list_cutoff * list_cutoff) rows_[centre].push_back(other);
      }
    });
    counts_.push_back(static_cast<int>(rows_[centre].size()));
    row_starts_.push_back(rows_[centre].data());
  }
}

Neighborhood PeriodicList::neighborhood() const {
  Neighborhood atoms;
  atoms.atom_count = static_cast<int>(types_.size());
  atoms.owned_count = atoms.centre_count = static_cast<int>(centres_.size());
  atoms.positions = {positions_.data(), 3};
  atoms.types = types_.data();
  atoms.type_count = static_cast<int>(element_of_type_.size());
  atoms.element_of_type = element_of_type_.data();
  atoms.centres = centres_.data();
  atoms.list.counts = counts_.data();
  atoms.list.rows = row_starts_.data();
  return atoms;
}

}  // namespace ani::test
