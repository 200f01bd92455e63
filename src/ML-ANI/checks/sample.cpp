#include "checks/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "atom.h"
#include "comm.h"
#include "domain.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::bigint;
using Shift = std::array<int, 3>;  // in cell vectors

SampleAtom copy_atom(const LAMMPS_NS::Atom& atom, int index) {
  const double* x = atom.x[index];
  return {{x[0], x[1], x[2]}, atom.tag_enable != 0 ? atom.tag[index] : 0, atom.type[index]};
}

std::vector<SampleAtom> gather(LAMMPS* lmp, const std::vector<SampleAtom>& mine) {
  const auto* first = reinterpret_cast<const char*>(mine.data());
  const std::string bytes = join(gather_texts(lmp, {first, first + mine.size() * sizeof(SampleAtom)}), "");
  std::vector<SampleAtom> all(bytes.size() / sizeof(SampleAtom));
  bytes.copy(reinterpret_cast<char*>(all.data()), bytes.size());
  return all;
}

// [owned atom]: evenly spaced atoms of each type, or all if they are few.
std::vector<bool> pick_centres(LAMMPS* lmp, const ElementMap& map, int limit, std::int64_t& population) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  const int types = atom.ntypes + 1;
  std::vector<bigint> mine(types), total(types), seen(types);
  for (int i = 0; i < atom.nlocal; ++i) mine[atom.type[i]] += map.has_element(atom.type[i]) ? 1 : 0;
  MPI_Allreduce(mine.data(), total.data(), types, MPI_LMP_BIGINT, MPI_SUM, lmp->world);
  MPI_Scan(mine.data(), seen.data(), types, MPI_LMP_BIGINT, MPI_SUM, lmp->world);
  population = std::accumulate(total.begin(), total.end(), bigint{0});
  const bigint present = types - std::count(total.begin(), total.end(), 0);

  std::vector<bool> picked(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) {
    const int type = atom.type[i];
    if (!map.has_element(type)) continue;
    const bigint share = population <= limit ? limit : std::max<bigint>(1, limit / present);
    picked[i] = --seen[type] % ((total[type] + share - 1) / share) == 0;
  }
  return picked;
}

// So that any first few centres hold every type.
std::vector<SampleAtom> types_in_turn(const std::vector<SampleAtom>& centres, int type_count) {
  std::vector<std::vector<SampleAtom>> rounds(centres.size());
  std::vector<int> next_round(type_count + 1);
  for (const SampleAtom& centre : centres) rounds[next_round[centre.type]++].push_back(centre);
  std::vector<SampleAtom> ordered;
  for (const auto& round : rounds) ordered.insert(ordered.end(), round.begin(), round.end());
  return ordered;
}

class Cell {
 public:
  Cell(const LAMMPS_NS::Domain& domain, double reach)
      : periodic_(domain.periodicity), h_(domain.h), reach_(reach) {
    const double* inverse = domain.h_inv;
    normals_ = {{{inverse[0], inverse[5], inverse[4]}, {0, inverse[1], inverse[3]}, {0, 0, inverse[2]}}};
    for (int axis = 0; axis < 3; ++axis)
      spans_[axis] = reach * std::sqrt(dot(normals_[axis], normals_[axis]));
  }

  Vec3<double> offset(const Shift& n) const {
    return {h_[0] * n[0] + h_[5] * n[1] + h_[4] * n[2], h_[1] * n[1] + h_[3] * n[2], h_[2] * n[2]};
  }

  // Adds each shift that brings the vector within reach.
  void find_images(const Vec3<double>& vector, std::set<Shift>& shifts) const {
    Shift low{}, high{}, n{};
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic_[axis] == 0) continue;
      const double cells = dot(normals_[axis], vector);
      low[axis] = static_cast<int>(std::ceil(-spans_[axis] - cells));
      high[axis] = static_cast<int>(std::floor(spans_[axis] - cells));
      if (low[axis] > high[axis]) return;
    }
    for (n[0] = low[0]; n[0] <= high[0]; ++n[0]) {
      for (n[1] = low[1]; n[1] <= high[1]; ++n[1]) {
        for (n[2] = low[2]; n[2] <= high[2]; ++n[2]) {
          const Vec3<double> d = vector + offset(n);
          if (dot(d, d) < reach_ * reach_) shifts.insert(n);
        }
      }
    }
  }

 private:
  const int* periodic_;
  const double* h_;  // xx yy zz yz xz xy
  double reach_;
  std::array<Vec3<double>, 3> normals_{};  // in cells per angstrom
  std::array<double, 3> spans_{};          // the reach, in cells
};

}  // namespace

Sample take_sample(LAMMPS* lmp, const ElementMap& map, int centre_limit, double reach) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  Sample sample;
  const std::vector<bool> picked = pick_centres(lmp, map, centre_limit, sample.population);
  std::vector<SampleAtom> centres, others;
  for (int i = 0; i < atom.nlocal; ++i) {
    if (picked[i]) centres.push_back(copy_atom(atom, i));
  }
  sample.atoms = types_in_turn(gather(lmp, centres), atom.ntypes);
  sample.centre_count = static_cast<int>(sample.atoms.size());

  const Cell cell(*lmp->domain, reach);
  for (int i = 0; i < atom.nlocal; ++i) {
    const SampleAtom original = copy_atom(atom, i);
    std::set<Shift> shifts;
    for (const SampleAtom& centre : sample.atoms)
      cell.find_images(original.position - centre.position, shifts);
    if (picked[i]) shifts.erase(Shift{});
    for (const Shift& shift : shifts)
      others.push_back({original.position + cell.offset(shift), original.id, original.type});
  }
  others = gather(lmp, others);
  sample.atoms.insert(sample.atoms.end(), others.begin(), others.end());
  return sample;
}

}  // namespace ani::glue
