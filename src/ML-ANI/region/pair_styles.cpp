#include "region/pair_styles.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "ani/error.h"
#include "atom.h"
#include "force.h"
#include "host/queries.h"
#include "host/substyles.h"
#include "lammps.h"
#include "region/host_styles.h"

namespace ani::region {
namespace {

using LAMMPS_NS::Pair;

// Their single() is all that they do to a pair. The long-range TIP4P styles disown theirs, which they
// inherit, but it holds for any atoms other than the water's.
const char* const exact_styles =
    "lj/cut lj/cut/coul/cut lj/cut/coul/long  lj/cut/tip4p/long "
    "lj/charmm/coul/charmm lj/charmm/coul/charmm/implicit lj/charmm/coul/long "
    "lj/charmmfsw/coul/charmmfsh lj/charmmfsw/coul/long "
    "lj/cut/soft lj/cut/coul/cut/soft lj/cut/coul/long/soft lj/cut/tip4p/long/soft lj/charmm/coul/long/soft "
    "coul/cut coul/long coul/debye coul/cut/soft coul/long/soft tip4p/long tip4p/long/soft "
    "buck buck/coul/cut buck/coul/long morse zero";

constexpr double unscaled = 1;

template <class T>
T* extracted(Pair& pair, const char* name) {
  int dimensions = 0;
  return static_cast<T*>(pair.extract(name, dimensions));
}

// The single() that lj/cut/tip4p/cut and tip4p/cut lack, for atoms other than the water's.
class Tip4pSolute : public Pair {
 public:
  Tip4pSolute(LAMMPS* lmp, Pair& live)
      : Pair(lmp),
        epsilon_(extracted<double*>(live, "epsilon")),
        sigma_(extracted<double*>(live, "sigma")),
        coulomb_cutoff_(*extracted<double>(live, "cut_coul")),
        lj_cutoff_(atom->ntypes + 1, std::vector<double>(atom->ntypes + 1)) {
    offset_flag = live.*&Tip4pSolute::offset_flag;
    std::istringstream rows(written_by([&](std::FILE* file) { live.write_data_all(file); }));
    double epsilon = 0, sigma = 0;
    for (int i = 0, j = 0; rows >> i >> j >> epsilon >> sigma;) rows >> lj_cutoff_[i][j];
  }

  double single(int i, int j, int i_type, int j_type, double r_squared, double coulomb_weight,
                double lj_weight, double& force_over_r) override {
    const auto [low, high] = std::minmax(i_type, j_type);
    const double r = std::sqrt(r_squared), lj_cutoff = lj_cutoff_[low][high];
    double energy = r < coulomb_cutoff_ ? coulomb_weight * force->qqrd2e * atom->q[i] * atom->q[j] / r : 0;
    force_over_r = energy / r_squared;
    if (r >= lj_cutoff) return energy;
    const double depth = 4 * lj_weight * epsilon_[low][high];
    const double sixth = std::pow(sigma_[low][high] / r, 6);
    const double at_cutoff = offset_flag != 0 ? std::pow(sigma_[low][high] / lj_cutoff, 6) : 0;
    force_over_r += depth * sixth * (12 * sixth - 6) / r_squared;
    return energy + depth * (sixth * (sixth - 1) - at_cutoff * (at_cutoff - 1));
  }

  void compute(int, int) override {}
  void settings(int, char**) override {}
  void coeff(int, char**) override {}

 private:
  double **epsilon_, **sigma_;  // [lower type][higher type]
  double coulomb_cutoff_;
  std::vector<std::vector<double>> lj_cutoff_;  // likewise, and 0 in tip4p/cut
};

[[noreturn]] void refuse_style(const std::string& name) {
  throw Error("pair style " + name +
              " acts inside the region, and its terms cannot be removed exactly. The manual's page on fix "
              "ani/mm lists the styles that can, such as lj/cut/coul/long");
}

// Its charge sits off the oxygen, and so depends on three atoms.
void refuse_tip4p_water(Pair& pair, const Region& region) {
  for (const char* name : {"typeO", "typeH"}) {
    const int* type = extracted<int>(pair, name);
    for (int atom = 0; type != nullptr && atom < region.size; ++atom) {
      if (region.sites[atom].type != *type) continue;
      throw Error("atom " + region.id(atom) +
                  " belongs to a TIP4P water, whose terms cannot be removed. Leave the water out of the "
                  "region, or use a three-site water");
    }
  }
}

}  // namespace

PairStyles::PairStyles(LAMMPS* lmp, const Region& region) : lmp_(lmp) {
  const std::string name = glue::plain_name(lmp->force->pair_style);
  if (name.rfind("hybrid", 0) == 0 && !is_listed(name, "hybrid hybrid/overlay")) refuse_style(name);
  for (const glue::Substyle& part : glue::substyles(lmp)) refuse_tip4p_water(*part.style, region);
  for (int atom = 0; atom < region.size; ++atom) {
    const auto known = std::find(types_.begin(), types_.end(), region.sites[atom].type);
    kind_.push_back(static_cast<int>(known - types_.begin()));
    if (known == types_.end()) types_.push_back(region.sites[atom].type);
  }
  for (const int first : types_) {
    for (const int second : types_) styles_.push_back(find(first, second));
  }
}

std::vector<PairStyle> PairStyles::find(int first_type, int second_type) {
  std::vector<PairStyle> found;
  for (const glue::Substyle& part : glue::substyles(lmp_)) {
    const bool is_on = part.style->compute_flag != 0 && lmp_->force->pair->compute_flag != 0;
    if (!is_on || !glue::has_type_pair(lmp_, part.style, first_type, second_type)) continue;
    const std::string name = glue::plain_name(part.name);
    Pair& pair = *part.style;
    // This one's single() applies no cutoff, and its cutsq has room for the water's sites.
    const double cutoff_squared = name == "tip4p/long" ? std::pow(*extracted<double>(pair, "cut_coul"), 2)
                                                       : pair.cutsq[first_type][second_type];
    const bool is_scaled = is_listed(name, "coul/cut coul/long coul/debye");
    const double* scale = is_scaled ? &extracted<double*>(pair, "scale")[first_type][second_type] : &unscaled;
    found.push_back({with_single(&pair, name), cutoff_squared, scale, part.special_lj, part.special_coul});
  }
  return found;
}

Pair* PairStyles::with_single(Pair* pair, const std::string& name) {
  if (is_listed(name, exact_styles)) return pair;
  if (!is_listed(name, "lj/cut/tip4p/cut tip4p/cut")) refuse_style(name);
  std::unique_ptr<Pair>& stand_in = stand_ins_[pair];
  if (!stand_in) stand_in = std::make_unique<Tip4pSolute>(lmp_, *pair);
  return stand_in.get();
}

}  // namespace ani::region
