#pragma once

#include "ani/gpu/chunk.h"
#include "ani/terms.h"
#include "ani/units.h"

namespace ani::gpu {

// A team per centre: completes its energy, in double and in kcal/mol.
template <class T>
struct EnergyStage {
  static constexpr const char* name = "energies";

  Featurizer<T> model;
  Chunk<T> chunk;
  const int* readout_widths;  // [element], whose quads are an energy's parts; null if it has one part
  const double* offsets;      // [member][element]
  Members members;
  double scale;

  double* energies;                // [centre], not scaled
  Matrix<double> member_energies;  // [requested member][centre], not scaled; or null
  double* atom_energies;           // [atom], or null

  int scratch_bytes() const { return 0; }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const Centre centre = chunk.centres[index];
    const bool hidden = centre.element == no_element;
    const double repulsion = hidden || model.repulsion == nullptr ? 0 : sum_repulsion(team, index, centre);
    double sum = 0;
    for (int member = 0; member < members.count; ++member) {
      const double energy = hidden ? 0 : kcal_per_hartree * (member_energy(team, centre, member) + repulsion);
      sum += members.weights[member] * energy;
      if (team.rank() == 0 && member_energies.data != nullptr) {
        member_energies[member][chunk.first_centre + index] = energy;
      }
    }
    if (team.rank() != 0) return;
    if (!is_finite(sum)) chunk.report->mark_bad(team, centre.atom);
    energies[chunk.first_centre + index] = sum;
    if (atom_energies != nullptr) atom_energies[centre.atom] = scale * sum;
  }

 private:
  template <class Team>
  ANI_INLINE double member_energy(const Team& team, const Centre& centre, int member) const {
    const T* parts = chunk.energy_parts[chunk.tiling.row_of(centre)];
    const double offset = offsets[(members.first + member) * model.layout.elements + centre.element];
    if (readout_widths == nullptr) return parts[member] + offset;
    const int count = readout_widths[centre.element] / 4;
    double sum = 0;
    for (int part = team.rank(); part < count; part += team.size()) sum += parts[member * count + part];
    return team.sum(sum) + offset;
  }

  template <class Team>
  ANI_INLINE double sum_repulsion(const Team& team, int index, const Centre& centre) const {
    const int edges = chunk.shell_starts[index][2 * model.layout.elements];
    double sum = 0;
    for (int edge = team.rank(); edge < edges; edge += team.size()) {
      const T r = ray_along(chunk.edges[index][edge].vector).r;
      sum += edge_repulsion(model, centre.element, chunk.edge_elements[index][edge], r).value;
    }
    return team.sum(sum);
  }
};

}  // namespace ani::gpu
