#include "checks/diagnosis.h"

#include <cmath>
#include <vector>

#include "ani/edges.h"
#include "atom.h"
#include "atom_vec.h"
#include "force.h"
#include "host/substyles.h"
#include "modify.h"
#include "molecule.h"
#include "neighbor.h"
#include "pair_hybrid.h"
#include "update.h"

namespace ani::glue {
namespace {

using LAMMPS_NS::Atom;
using LAMMPS_NS::PairHybrid;

// [type][type]: whether a Coulomb term reaches the pair. Reciprocal space reaches them all.
std::vector<std::vector<bool>> coulomb_type_pairs(LAMMPS* lmp, int types) {
  std::vector reached(types + 1, std::vector<bool>(types + 1, lmp->force->kspace != nullptr));
  for (const Substyle& other : substyles(lmp)) {
    if (other.name.find("coul") == std::string::npos && other.name.find("tip4p") == std::string::npos)
      continue;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        if (has_type_pair(lmp, other.style, i, j)) reached[i][j] = true;
      }
    }
  }
  return reached;
}

}  // namespace

std::string Diagnosis::name_atom(int index) const {
  const int type = atom->type[index];
  const std::string id = atom->tag_enable != 0 ? "atom " + std::to_string(atom->tag[index]) : "an atom";
  return id + " (" + (map_.has_element(type) ? map_.symbol(type) : "type " + std::to_string(type)) + ")";
}

// Calls visit(owned atom of the model's, partner, bonds between them) until it returns a message.
template <class Visit>
std::string Diagnosis::first_special_pair(Visit&& visit) const {
  if (atom->molecular == Atom::ATOMIC) return "";
  const bool templates = atom->molecular == Atom::TEMPLATE;
  for (int i = 0; i < atom->nlocal; ++i) {
    if (!map_.has_element(atom->type[i]) || (templates && atom->molindex[i] < 0)) continue;
    const LAMMPS_NS::Molecule* molecule = templates ? atom->avec->onemols[atom->molindex[i]] : nullptr;
    if (templates && molecule->special == nullptr) continue;
    const int* ends = templates ? molecule->nspecial[atom->molatom[i]] : atom->nspecial[i];
    const LAMMPS_NS::tagint* tags = templates ? molecule->special[atom->molatom[i]] : atom->special[i];
    const LAMMPS_NS::tagint tag_offset = templates ? atom->tag[i] - atom->molatom[i] - 1 : 0;
    for (int bonds = 1, slot = 0; bonds <= 3; ++bonds) {
      for (; slot < ends[bonds - 1]; ++slot) {
        const int j = atom->map(tags[slot] + tag_offset);
        if (j < 0) continue;
        if (std::string message = visit(i, j, bonds); !message.empty()) return message;
      }
    }
  }
  return "";
}

std::string Diagnosis::bonded_neighbors_removed() const {
  const int* kept = neighbor->special_flag;
  if (kept[1] != 0 && kept[2] != 0 && kept[3] != 0) return "";
  return first_special_pair([&](int i, int j, int bonds) -> std::string {
    if (kept[bonds] != 0 || !map_.has_element(atom->type[j])) return "";
    return "special_bonds has removed the 1-" + std::to_string(bonds + 1) + " pair of " + name_atom(i) +
           " and " + name_atom(j) +
           " from the neighbor list, so the model cannot see it. Use 'special_bonds lj/coul 1 1 1', or "
           "'special_bonds lj/coul 1e-100 1e-100 1e-100' if another pair style needs the exclusions";
  });
}

std::string Diagnosis::atoms_of_surplus_type() const {
  if (!map_.has_surplus_types()) return "";
  for (int i = 0; i < atom->nlocal; ++i) {
    if (!map_.is_surplus(atom->type[i])) continue;
    return name_atom(i) +
           " has no element: with lammps-ani's line type k is the model's k-th element, which gives " +
           map_.description() +
           ". Use a model with more elements, or name the model and the elements in pair_coeff";
  }
  return "";
}

std::string Diagnosis::bad_force(int centre) const {
  const double* x = atom->x[centre];
  return "the energy or force of " + name_atom(centre) + " at " +
         join({number_text(x[0]), number_text(x[1]), number_text(x[2])}) +
         " is not finite, or too large, on step " + std::to_string(update->ntimestep) +
         ". Look for overlapping atoms, or shorten the timestep";
}

std::string Diagnosis::bond_to_null_type() const {
  return first_special_pair([&](int i, int j, int bonds) -> std::string {
    if (bonds != 1 || !map_.is_null(atom->type[j])) return "";
    return "a bond joins " + name_atom(i) + " to " + name_atom(j) +
           ", whose type is NULL, so the model sees that bond as broken. Give the model whole molecules";
  });
}

std::string Diagnosis::null_type_without_style() const {
  for (int i = 0; i < atom->nlocal; ++i) {
    if (!map_.is_null(atom->type[i])) continue;
    return name_atom(i) +
           " is NULL in pair_coeff and there is no other pair style, so atoms of its type feel "
           "no pair force. Give the type an element, or another style under pair_style hybrid";
  }
  return "";
}

std::string Diagnosis::type_pair_taken_away(char* style) const {
  auto* hybrid = dynamic_cast<PairHybrid*>(force->pair);
  for (int i = 1; hybrid != nullptr && i <= atom->ntypes; ++i) {
    for (int j = i; j <= atom->ntypes; ++j) {
      if (!map_.has_element(i) || !map_.has_element(j) || hybrid->check_ijtype(i, j, style) != 0) continue;
      return "a later pair_coeff took types " + std::to_string(i) + " and " + std::to_string(j) +
             " away from the model, so it cannot see those neighbours. Give the model's pair_coeff last, or "
             "use hybrid/overlay to add a second term";
    }
  }
  return "";
}

std::string Diagnosis::coulomb_counted_twice(const Neighborhood& atoms, double cutoff) const {
  constexpr double negligible_weight = 1e-20;
  auto* hybrid = dynamic_cast<PairHybrid*>(force->pair);
  if (hybrid == nullptr || atom->q_flag == 0) return "";
  const auto reached = coulomb_type_pairs(lmp, atom->ntypes);
  NeighborList flagged = atoms.list;
  flagged.index_mask = -1;
  for (int index = 0; index < atoms.centre_count; ++index) {
    const int i = atoms.centres[index];
    if (i >= atoms.owned_count || atoms.element(i) == no_element || atom->q[i] == 0) continue;
    for (int slot = 0; slot < atoms.list.counts[i]; ++slot) {
      const int j = atoms.list.neighbor(i, slot);
      const double weight = force->special_coul[flagged.neighbor(i, slot) >> SBBITS & 3];
      const Vec3<double> d = edge_vector(atoms.positions, i, j);
      if (atoms.element(j) == no_element || atom->q[j] == 0 || !reached[atom->type[i]][atom->type[j]] ||
          weight < negligible_weight || !within(dot(d, d), cutoff)) {
        continue;
      }
      return "another style's Coulomb term acts between " + name_atom(i) + " and " + name_atom(j) +
             ". The model already includes it, so it is counted twice. Set their charges to 0, or join every "
             "pair of the model's atoms by a 'bond_style zero' bond with 'special_bonds lj/coul 1e-100 "
             "1e-100 1e-100'";
    }
  }
  return "";
}

std::string Diagnosis::collapsed(int first, int second) const {
  const Vec3<double> d = edge_vector({atom->x[0], 3}, first, second);
  return name_atom(first) + " and " + name_atom(second) + " are only " +
         number_text(std::sqrt(dot(d, d)), 3) + " angstrom apart on step " +
         std::to_string(update->ntimestep) +
         ". The model was not trained there and may have collapsed into an unphysical minimum. Check the "
         "structure, the timestep and the temperature";
}

std::string Diagnosis::loose_energy_tolerance(double energy, double kcal_in_units) const {
  constexpr double beyond_binding = 250;   // kcal/mol an atom: only self energies are this large
  constexpr double settled_change = 1e-3;  // kcal/mol an atom
  const double per_atom = std::abs(energy) / kcal_in_units / static_cast<double>(atom->natoms);
  if (!(per_atom > beyond_binding && update->etol * per_atom > settled_change)) return "";
  return "the energy tolerance " + number_text(update->etol) +
         " of minimize is relative to an energy that is mostly self energy, so it stops at the first change "
         "below " +
         number_text(update->etol * std::abs(energy), 3) +
         " energy units. Use an energy tolerance of 0 and a force tolerance";
}

std::string Diagnosis::differences_in_single_precision() const {
  const bool has_fix = !modify->get_fix_by_style("^numdiff").empty();
  if (!has_fix && modify->get_compute_by_style("^born/matrix").empty()) return "";
  return std::string(has_fix ? "fix numdiff" : "compute born/matrix") +
         " takes finite differences, which the rounding of single precision spoils. "
         "Add 'precision double' to pair_style";
}

}  // namespace ani::glue
