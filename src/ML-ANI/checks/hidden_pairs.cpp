// The list is compared with a search of our own, which finds whatever has hidden a pair.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "checks/pair_watch.h"
#include "group.h"
#include "host/substyles.h"
#include "neighbor.h"

namespace ani::glue {
namespace {

class Cells {
 public:
  Cells(const ModelAtoms& atoms, double width) : atoms_(atoms), width_(width) {
    for (int i = 0; i < atoms.all().nlocal + atoms.all().nghost; ++i) {
      if (atoms.has(i) && std::isfinite(atoms.squared_distance(i, i))) members_[cell_of(i)].push_back(i);
    }
  }

  // The model's atoms within one width.
  std::vector<int> near(int i) const {
    std::vector<int> found;
    const Cell home = cell_of(i);
    for (int offset = 0; offset < 27; ++offset) {
      const std::array<int, 3> step{offset % 3 - 1, offset / 3 % 3 - 1, offset / 9 - 1};
      const auto cell = members_.find({home[0] + step[0], home[1] + step[1], home[2] + step[2]});
      if (cell == members_.end()) continue;
      for (const int j : cell->second) {
        if (j != i && atoms_.squared_distance(i, j) < width_ * width_) found.push_back(j);
      }
    }
    return found;
  }

 private:
  using Cell = std::array<double, 3>;  // whole numbers

  Cell cell_of(int i) const {
    const double* x = atoms_.all().x[i];
    return {std::floor(x[0] / width_), std::floor(x[1] / width_), std::floor(x[2] / width_)};
  }

  const ModelAtoms& atoms_;
  double width_;
  std::map<Cell, std::vector<int>> members_;
};

// The Monte Carlo fixes' groups are empty but during a trial.
bool user_excludes_pairs(const LAMMPS& lmp) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  return neighbor.nex_type > 0 || neighbor.nex_mol > 0 ||
         std::any_of(neighbor.ex1_group, neighbor.ex1_group + neighbor.nex_group, [&](int group) {
           const char* name = lmp.group->names[group];
           return name != nullptr && !LAMMPS_NS::utils::strmatch(name, "_exclusion_group:");
         });
}

bool special_bonds_remove_pairs(const LAMMPS& lmp) {
  const int* kept = lmp.neighbor->special_flag;
  return lmp.atom->molecular != LAMMPS_NS::Atom::ATOMIC && std::count(kept + 1, kept + 4, 0) > 0;
}

std::string cause_and_fix(const PairScene& scene, const AtomPair& pair) {
  const ModelAtoms& atoms = scene.atoms;
  const int first = atoms.all().type[pair.first], second = atoms.all().type[pair.second];
  if (!has_type_pair(atoms.lmp, scene.style, first, second)) {
    return "a later pair_coeff took types " + std::to_string(std::min(first, second)) + " and " +
           std::to_string(std::max(first, second)) + " away from it. Give the model's pair_coeff last";
  }
  bool removed_as_special = false;
  atoms.for_each_special(pair.first, [&](LAMMPS_NS::tagint id, int bonds) {
    if (id == atoms.all().tag[pair.second] && atoms.lmp->neighbor->special_flag[bonds] == 0)
      removed_as_special = true;
  });
  if (removed_as_special) {
    return "special_bonds has removed the pair, and keeping it would change the other many-body style. Use "
           "'special_bonds lj/coul 1 1 1', or 1e-100 for each weight if a style needs the exclusions";
  }
  return user_excludes_pairs(*atoms.lmp) ? "neigh_modify exclude has removed the pair. Remove that command, "
                                           "or add 'neigh_modify exclude none'"
                                         : "neigh_modify include leaves one of them out. Remove that command";
}

}  // namespace

bool may_hide_pairs(const PairScene& scene) {
  LAMMPS* lmp = scene.atoms.lmp;
  for (int first = 1; first <= lmp->atom->ntypes; ++first) {
    for (int second = first; scene.atoms.map.has_element(first) && second <= lmp->atom->ntypes; ++second) {
      if (scene.atoms.map.has_element(second) && !has_type_pair(lmp, scene.style, first, second)) return true;
    }
  }
  return user_excludes_pairs(*lmp) || lmp->neighbor->includegroup != 0 || special_bonds_remove_pairs(*lmp);
}

PairWatch hidden_pairs(const PairScene& scene) {
  PairWatch watch;
  watch.fault = [scene](const AtomPair& pair) -> std::string {
    const double distance = std::sqrt(scene.atoms.squared_distance(pair.first, pair.second));
    if (!(distance < scene.cutoff)) return "";
    return scene.atoms.name(pair.first) + " and " + scene.atoms.name(pair.second) + " are " +
           number_text(distance, 3) + " angstrom apart, but hidden from each other in the model, because " +
           cause_and_fix(scene, pair);
  };

  const Neighborhood listed = scene.neighborhood();
  std::vector<bool> is_centre(listed.atom_count);
  for (int index = 0; index < listed.centre_count; ++index) is_centre[listed.centres[index]] = true;
  constexpr double rounding = 1e-3;  // the list may have been built in single precision
  const Cells cells(scene.atoms, scene.cutoff + scene.atoms.lmp->neighbor->skin - rounding);
  std::vector<int> last_listed_by(listed.atom_count, -1);
  for (int i = 0; i < listed.owned_count; ++i) {
    if (!scene.atoms.has(i)) continue;
    for (int slot = 0; is_centre[i] && slot < listed.list.counts[i]; ++slot) {
      last_listed_by[listed.list.neighbor(i, slot)] = i;
    }
    for (const int j : cells.near(i)) {
      if (last_listed_by[j] != i) watch.pairs.push_back({i, j});
    }
  }
  return watch;
}

}  // namespace ani::glue
