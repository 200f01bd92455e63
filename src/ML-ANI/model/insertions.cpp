#include "model/insertions.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "MC/fix_gcmc.h"
#include "MC/fix_widom.h"
#include "ani/cluster.h"
#include "force.h"
#include "host/private_access.h"
#include "host/queries.h"
#include "modify.h"
#include "molecule.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::Fix;
using LAMMPS_NS::FixGCMC;
using LAMMPS_NS::FixWidom;
using LAMMPS_NS::Molecule;

ANI_REACH_MEMBER(widom_has_molecule, FixWidom, exchmode);
ANI_REACH_MEMBER(widom_molecule, FixWidom, onemol);
ANI_REACH_MEMBER(widom_energy, FixWidom, energy_intra);
ANI_REACH_MEMBER(gcmc_has_molecule, FixGCMC, exchmode);
ANI_REACH_MEMBER(gcmc_molecules, FixGCMC, onemols);
ANI_REACH_MEMBER(gcmc_molecule_index, FixGCMC, imol);
ANI_REACH_MEMBER(gcmc_energy, FixGCMC, energy_intra);

struct Insertion {
  const Molecule& molecule;
  double& intra_energy;
};

std::optional<Insertion> insertion_of(Fix* fix) {
  const std::string style = fix != nullptr ? fix->style : "";
  if (style == "widom") {
    auto& widom = *static_cast<FixWidom*>(fix);
    if (widom_has_molecule(widom) != 0) return Insertion{*widom_molecule(widom), widom_energy(widom)};
  } else if (style == "gcmc") {
    auto& gcmc = *static_cast<FixGCMC*>(fix);
    if (gcmc_has_molecule(gcmc) != 0)
      return Insertion{*gcmc_molecules(gcmc)[gcmc_molecule_index(gcmc)], gcmc_energy(gcmc)};
  }
  return std::nullopt;
}

// In kcal/mol.
double energy_in_vacuum(const Molecule& molecule, const ModelParts& parts) {
  std::vector<Vec3<double>> positions;
  for (int i = 0; i < molecule.natoms; ++i)
    positions.push_back({molecule.x[i][0], molecule.x[i][1], molecule.x[i][2]});
  const Cluster cluster(positions, {molecule.type, molecule.type + molecule.natoms},
                        parts.map.element_of_type(), molecule.natoms, parts.model.facts().cutoff);
  Request request;
  request.forces = false;
  request.member_count = parts.model.facts().member_count;
  request.scale = parts.scale;
  return evaluate(parts.engines.current(), cluster.neighborhood(), request).energy;
}

// Whether one model's energy is all that a molecule of its atoms has, and stays the same.
bool model_stands_alone(LAMMPS* lmp, const ModelParts& parts) {
  return model_users(lmp).size() == 1 && !parts.model.options().allows(Allowance::overlay) &&
         !LAMMPS_NS::utils::strmatch(lmp->force->pair_style, "^hybrid/scaled") &&
         lmp->modify->get_fix_by_style("^adapt").empty();
}

}  // namespace

void Insertions::give_molecule_energies(ModelUser& style) {
  take_back();
  const std::vector<Fix*> fixes = lmp_->modify->get_fix_list();  // a copy: each call refills LAMMPS's own
  for (Fix* fix : fixes) {
    const std::optional<Insertion> insertion = insertion_of(fix);
    if (!insertion) continue;
    const Molecule& molecule = insertion->molecule;
    const ModelParts parts = style.model_parts();
    const auto seen = std::count_if(molecule.type, molecule.type + molecule.natoms,
                                    [&](int type) { return parts.map.has_element(type); });
    if (seen == 0) continue;

    const double unit = kcal_in_units(*lmp_);
    double energy = energy_in_vacuum(molecule, parts) * unit;
    MPI_Bcast(&energy, 1, MPI_DOUBLE, 0, lmp_->world);  // ranks may differ in their engines' last bits
    const bool is_whole = seen == molecule.natoms && model_stands_alone(lmp_, parts);
    const std::string subject = std::string("fix ") + fix->style + " " + fix->id;
    const std::string line = "intra_energy " + number_text(energy, 10);
    double& intra_energy = insertion->intra_energy;

    if (intra_energy == 0 && is_whole) {
      intra_energy = given_[fix->id] = energy;
      reporter_.log("ML-ANI gives " + subject + " its molecule's own energy: " + line);
    } else if (intra_energy == 0) {
      reporter_.stop(subject +
                     " needs its molecule's own energy, and the model has only a share of that. Add '" +
                     line + "' to the fix, with the other terms' share added to the number");
    }
    // In kcal/mol an atom. A thermal average lies within the first, and only self energies exceed the second.
    const double leeway = (is_whole ? 5 : 200) * unit * molecule.natoms;
    if (std::abs(intra_energy - energy) > leeway) {
      reporter_.stop(subject + " has intra_energy " + number_text(intra_energy, 10) +
                     ", which is not its molecule's energy relative to isolated atoms. Write '" + line + "'");
    }
  }
}

void Insertions::take_back() {
  for (const auto& [id, energy] : given_) {
    const std::optional<Insertion> insertion = insertion_of(lmp_->modify->get_fix_by_id(id));
    if (insertion && insertion->intra_energy == energy) insertion->intra_energy = 0;
  }
  given_.clear();
}

}  // namespace ani::glue
