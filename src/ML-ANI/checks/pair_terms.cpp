// Classical pair terms among the model's atoms.

#include <algorithm>
#include <cmath>

#include "checks/pair_watch.h"
#include "domain.h"
#include "force.h"
#include "host/substyles.h"
#include "model/model_user.h"
#include "pair.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::Pair;

// Weights of 1e-100 are a common way to write 0.
bool is_negligible(double value) { return std::abs(value) < 1e-20; }

bool is_long_range(const Pair& style) {
  return style.ewaldflag != 0 || style.pppmflag != 0 || style.msmflag != 0;
}

double scale_of(Pair& model) {
  int dimensions = 0;
  return *static_cast<double*>(model.extract("scale", dimensions));
}

class OtherTerms {
 public:
  explicit OtherTerms(const PairScene& scene)
      : atoms_(scene.atoms), model_(scene.style), styles_(substyles(atoms_.lmp)) {}

  // What acts on the pair beside the model, or nothing.
  std::string on(const AtomPair& pair) const {
    const bool charged = !is_negligible(atoms_.charge(pair.first) * atoms_.charge(pair.second));
    bool in_kspace = charged && atoms_.lmp->force->kspace != nullptr;
    for (const Substyle& other : styles_) {
      if (other.style == model_ ||
          !has_type_pair(atoms_.lmp, other.style, type(pair.first), type(pair.second)))
        continue;
      if (other.weight != 0 && acts(other, pair, charged)) {
        const bool coulomb = charged && has_coulomb(other) && !is_negligible(other.special_coul[pair.bonds]);
        return (coulomb ? "the Coulomb term of pair style " : "pair style ") + other.name;
      }
      if (is_long_range(*other.style)) in_kspace = false;  // its real-space part has cancelled that
    }
    return in_kspace ? "the Coulomb term of kspace" : "";
  }

 private:
  int type(int i) const { return atoms_.all().type[i]; }

  static bool has_coulomb(const Substyle& other) {
    return other.name.find("coul") != std::string::npos || other.name.find("tip4p") != std::string::npos;
  }

  bool acts(const Substyle& other, const AtomPair& pair, bool charged) const {
    Pair& style = *other.style;
    if (dynamic_cast<ModelUser*>(&style) != nullptr) {  // two models may share the atoms' energy
      const bool weighted = LAMMPS_NS::utils::strmatch(atoms_.lmp->force->pair_style, "^hybrid/scaled");
      return !weighted && scale_of(style) + scale_of(*model_) > 1.001;
    }
    if (style.manybody_flag != 0) return true;

    const int i = type(pair.first), j = type(pair.second);
    const double lj = other.special_lj[pair.bonds], coul = other.special_coul[pair.bonds];
    if (style.single_enable == 0) {
      int dimensions = 0;
      auto** depths = static_cast<double**>(style.extract("epsilon", dimensions));
      const double depth = depths != nullptr && dimensions == 2 ? depths[std::min(i, j)][std::max(i, j)]
                           : has_coulomb(other)                 ? 0
                                                                : 1;
      return !is_negligible(lj * depth) || (charged && has_coulomb(other) && !is_negligible(coul));
    }
    // A short-ranged term is tried within its range, which the pair may enter at any step.
    const double squared =
        std::min(atoms_.squared_distance(pair.first, pair.second), 0.6 * style.cutsq[i][j]);
    double force = 0, cancelling_force = 0;
    double energy = style.single(pair.first, pair.second, i, j, squared, coul, lj, force);
    if (is_long_range(style))
      energy -= style.single(pair.first, pair.second, i, j, squared, 0, 0, cancelling_force);
    return squared > 0 && !(is_negligible(energy) && is_negligible(force - cancelling_force));
  }

  ModelAtoms atoms_;
  Pair* model_;
  std::vector<Substyle> styles_;
};

}  // namespace

bool may_count_pairs_twice(const PairScene& scene) { return substyles(scene.atoms.lmp).size() > 1; }

PairWatch pairs_counted_twice(const PairScene& scene) {
  const OtherTerms others(scene);
  PairWatch watch;
  watch.fault = [scene, others](const AtomPair& pair) -> std::string {
    if (!(scene.atoms.squared_distance(pair.first, pair.second) < scene.cutoff * scene.cutoff)) return "";
    const std::string term = others.on(pair);
    if (term.empty()) return "";
    return term + " acts between " + scene.atoms.name(pair.first) + " and " + scene.atoms.name(pair.second) +
           ". The model already has their interaction, so it is counted twice. For an ANI region in a "
           "classical "
           "system, keep the force field whole and use fix ani/mm, which removes such terms exactly";
  };

  Neighborhood listed = scene.neighborhood();
  listed.list.index_mask = -1;
  for (int index = 0; index < listed.centre_count; ++index) {
    const int i = listed.centres[index];
    for (int slot = 0; scene.atoms.has(i) && slot < listed.list.counts[i]; ++slot) {
      const int entry = listed.list.neighbor(i, slot);
      const AtomPair pair{i, entry & NEIGHMASK, entry >> SBBITS & 3};
      if (i < pair.second && scene.atoms.has(pair.second) && !others.on(pair).empty())
        watch.pairs.push_back(pair);
    }
  }
  return watch;
}

bool may_exempt_pairs_from_kspace(const PairScene& scene) {
  return scene.atoms.lmp->force->kspace != nullptr && scene.atoms.all().q_flag != 0 &&
         scene.atoms.all().molecular != LAMMPS_NS::Atom::ATOMIC;
}

PairWatch pairs_exempt_from_kspace(const PairScene& scene) {
  const ModelAtoms& atoms = scene.atoms;
  int dimensions = 0;
  const auto* cutoff = static_cast<const double*>(atoms.lmp->force->pair->extract("cut_coul", dimensions));
  PairWatch watch;
  if (cutoff == nullptr) return watch;

  // A partner that is not even a ghost here stands as the atom itself.
  watch.fault = [atoms, cutoff](const AtomPair& pair) -> std::string {
    const bool out_of_sight = pair.second == pair.first;
    const int nearest = atoms.lmp->domain->closest_image(pair.first, pair.second);
    if (!out_of_sight && !(atoms.squared_distance(pair.first, nearest) >= *cutoff * *cutoff)) return "";
    return atoms.name(pair.first) + " and " + (out_of_sight ? "an atom bonded to it" : atoms.name(nearest)) +
           " lie beyond the Coulomb cutoff of " + number_text(*cutoff) +
           " angstrom. special_bonds takes a pair out of kspace only within that cutoff, so the energy "
           "jumps. "
           "Keep the force field whole and use fix ani/mm, which removes such pairs at any distance";
  };
  for (int i = 0; i < atoms.all().nlocal; ++i) {
    if (!atoms.has(i) || atoms.charge(i) == 0) continue;
    atoms.for_each_special(i, [&](LAMMPS_NS::tagint id, int bonds) {
      const int j = atoms.lmp->atom->map(id);
      if (atoms.lmp->force->special_coul[bonds] == 1 || (j >= 0 && (!atoms.has(j) || atoms.charge(j) == 0)))
        return;
      watch.pairs.push_back({i, j >= 0 ? j : i, bonds});
    });
  }
  return watch;
}

}  // namespace ani::glue
