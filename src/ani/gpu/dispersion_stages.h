// The dispersion's three stages. They keep no edges, and read the list anew for each pass.
#pragma once

#include "ani/dispersion.h"
#include "ani/edges.h"
#include "ani/gpu/outputs.h"
#include "ani/units.h"

namespace ani::gpu {

// What the stages share. Its pointers are to device memory.
template <class T>
struct DispersionData {
  Neighborhood atoms;
  Cutoff cutoff;
  int element_count = 0;
  const DispersionElement* elements = nullptr;
  const DispersionPair* pairs = nullptr;
  double* coordination = nullptr;  // [atom]
  Blend<T>* blends = nullptr;      // [atom]

  // Calls visit(edge, its element, its length, its bond count) for this thread's share of a centre's edges.
  template <class Team, class Visit>
  ANI_INLINE void share_edges(const Team& team, int centre, Visit&& visit) const {
    const int own = atoms.element(centre);
    const int slots = own == no_element ? 0 : atoms.list.counts[centre];
    for (int slot = team.rank(); slot < slots; slot += team.size()) {
      const int neighbor = atoms.list.neighbor(centre, slot);
      const int element = atoms.element(neighbor);
      const Vec3<double> d = edge_vector(atoms.positions, centre, neighbor);
      if (element == no_element || !within(dot(d, d), cutoff.radius)) continue;
      const Edge<T> edge{{T(d.x), T(d.y), T(d.z)}, neighbor};
      const T r = sqrt(dot(edge.vector, edge.vector));
      visit(edge, element, r, bond_count(r, elements[own].radius + elements[element].radius, cutoff.radius));
    }
  }
};

// A team per centre.
template <class T>
struct CoordinationStage {
  static constexpr const char* name = "coordination";

  DispersionData<T> data;

  int scratch_bytes() const { return 0; }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const int centre = data.atoms.centres[index];
    T total = 0;
    data.share_edges(team, centre,
                     [&](const Edge<T>&, int, T, const Sloped<T>& count) { total += count.value; });
    total = team.sum(total);
    if (team.rank() == 0) data.coordination[centre] = total;
  }
};

// A team per group of atoms, ghosts included.
template <class T>
struct BlendStage {
  static constexpr const char* name = "blends";
  static constexpr int group_size = 64;

  DispersionData<T> data;

  int scratch_bytes() const { return 0; }
  int groups() const { return divide_up(data.atoms.atom_count, group_size); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int group) const {
    const int end = smaller((group + 1) * group_size, data.atoms.atom_count);
    for (int atom = group * group_size + team.rank(); atom < end; atom += team.size()) {
      const int element = data.atoms.element(atom);
      if (element != no_element)
        data.blends[atom] = blend_references<T>(data.elements[element], data.coordination[atom]);
    }
  }
};

// A team per centre: adds to what the networks' stages have left in the targets.
template <class T>
struct DispersionStage {
  static constexpr const char* name = "dispersion";

  DispersionData<T> data;
  Targets<T> targets;
  double weight;
  double scale;
  int member_count;
  bool needs_gradients;

  struct Scratch {
    PairBlend<T>* own;  // [neighbour's element]
    double* virial;
  };

  template <class Space>
  ANI_INLINE Scratch lay_out(Space& space) const {
    return {space.template take<PairBlend<T>>(data.element_count), space.template take<double>(virial_size)};
  }
  int scratch_bytes() const { return measure_scratch(*this); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    const int centre = data.atoms.centres[index], own = data.atoms.element(centre);
    if (own == no_element) return;
    const Scratch scratch = cut_scratch(*this, team);
    const DispersionPair* pairs = data.pairs + static_cast<std::ptrdiff_t>(own) * data.element_count;
    for (int other = team.rank(); other < data.element_count; other += team.size()) {
      scratch.own[other] =
          blend_pair(data.elements[own], data.coordination[centre], data.blends[centre], pairs[other]);
    }
    team.barrier();
    const auto share_of = [&](const Edge<T>& edge, int element, T r) {
      return edge_dispersion(pair_c6(scratch.own[element], data.blends[edge.neighbor]),
                             unit_dispersion(r, pairs[element], data.cutoff));
    };

    T energy = 0, by_coordination = 0;
    Vec3<T> moment{};
    data.share_edges(team, centre, [&](const Edge<T>& edge, int element, T r, const Sloped<T>&) {
      const EdgeDispersion<T> share = share_of(edge, element, r);
      energy += share.energy;
      by_coordination += 2 * share.by_coordination;
      moment += share.by_coordination * edge.vector;
    });
    energy = team.sum(energy);
    if (team.rank() == 0) add_energy(team, index, centre, kcal_per_hartree * energy);
    if (!needs_gradients) return;

    const bool needs_moment = targets.sums.centroid_virials.data != nullptr;
    by_coordination = team.sum(by_coordination);
    if (needs_moment) moment = {team.sum(moment.x), team.sum(moment.y), team.sum(moment.z)};
    CentreTally<T> tally(targets.sums, centre, nullptr);
    data.share_edges(team, centre, [&](const Edge<T>& edge, int element, T r, const Sloped<T>& count) {
      const Vec3<T> direction = (T(weight * kcal_per_hartree) / r) * edge.vector;
      const Vec3<T> gradient =
          (share_of(edge, element, r).by_distance + by_coordination * count.slope) * direction;
      if (!is_summable(gradient)) return targets.report->mark_bad(team, centre);
      tally.add_edge_at_once(team, edge, gradient);
      if (needs_moment) tally.add_moment(team, edge.neighbor, moment, count.slope * direction);
    });
    const bool needs_virial = targets.virials.data != nullptr;
    tally.finish(team, 0, {needs_virial ? scratch.virial : nullptr, 1}, 0);
    if (team.rank() != 0 || !needs_virial) return;
    for (int c = 0; c < virial_size; ++c) targets.virials[c][index] += scratch.virial[c];
  }

 private:
  template <class Team>
  ANI_INLINE void add_energy(const Team& team, int index, int centre, double energy) const {
    if (!is_finite(energy)) targets.report->mark_bad(team, centre);
    targets.energies[index] += weight * energy;
    if (targets.atom_energies != nullptr) targets.atom_energies[centre] += scale * weight * energy;
    if (targets.member_energies.data == nullptr) return;
    for (int member = 0; member < member_count; ++member) targets.member_energies[member][index] += energy;
  }
};

}  // namespace ani::gpu
