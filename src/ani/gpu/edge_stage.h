#pragma once

#include "ani/edges.h"
#include "ani/gpu/chunk.h"

namespace ani::gpu {

// A team per centre: filters its list into edges, sorts them into shells, and puts the centre into a bin.
template <class T>
struct EdgeStage {
  static constexpr const char* name = "edges";

  Neighborhood atoms;
  Featurizer<T> model;
  Chunk<T> chunk;

  struct Scratch {
    Edge<T>* edges;  // in list order
    std::uint8_t* shells;
  };

  template <class Space>
  ANI_INLINE Scratch lay_out(Space& space) const {
    return {space.template take<Edge<T>>(chunk.capacity.edges),
            space.template take<std::uint8_t>(chunk.capacity.edges)};
  }
  int scratch_bytes() const { return measure_scratch(*this); }

  template <class Team>
  ANI_INLINE void operator()(const Team& team, int index) const {
    find_edges(team, index, cut_scratch(*this, team),
               [&](int atom, int slot) { return atoms.list.neighbor(atom, slot); });
  }

  ANI_INLINE int atom_of(int index) const { return atoms.centres[chunk.first_centre + index]; }

  // listed(atom, slot) reads the centre's list.
  template <class Team, class Listed>
  ANI_INLINE void find_edges(const Team& team, int index, const Scratch& scratch,
                             const Listed& listed) const {
    const int atom = atom_of(index);
    Centre centre{atom, atoms.element(atom), 0, 0};
    if (centre.element != no_element) {
      const Found found = filter(team, atom, scratch, listed);
      team.barrier();
      sort(team, index, found, scratch);
      if (team.rank() == 0) {
        if (!is_finite(position(atoms.positions, atom))) chunk.report->mark_bad(team, atom);
        chunk.tiling.enter(team, model.layout, index, found.shells, centre);
      }
    }
    if (team.rank() == 0) chunk.centres[index] = centre;
  }

 private:
  struct Found {
    int edges = 0;
    int near_edges = 0;
    Word shells = 0;
  };

  template <class Team, class Listed>
  ANI_INLINE Found filter(const Team& team, int atom, const Scratch& scratch, const Listed& listed) const {
    const Vec3<double> centre = position(atoms.positions, atom);
    const int slots = atoms.list.counts[atom];
    const auto entry = [&](int slot) { return slot < slots ? listed(atom, slot) : atom; };
    Found found;
    int next = entry(team.rank());
    for (int first = 0; first < slots; first += team.size()) {
      const int slot = first + team.rank();
      const int neighbor = next;
      next = entry(slot + team.size());  // on its way from memory while this one is dealt with
      const int element = atoms.element(neighbor);
      const Vec3<double> vector = position(atoms.positions, neighbor) - centre;
      const double square = dot(vector, vector);
      const bool is_edge = slot < slots && element != no_element && within(square, model.edge_cutoff);
      const bool is_near = is_edge && within(square, model.angular_cutoff.radius);

      const Prefix prefix = team.scan(is_edge);
      const int edge = found.edges + prefix.before;
      found.edges += prefix.total;
      found.near_edges += team.scan(is_near).total;
      if (is_edge && (square == 0 || !is_finite(square))) chunk.report->mark_bad(team, atom);
      if (!is_edge || edge >= chunk.capacity.edges) continue;

      const int shell = shell_of(element, is_near, model.layout.elements);
      found.shells |= Word{1} << shell;
      scratch.edges[edge] = {{T(vector.x), T(vector.y), T(vector.z)}, neighbor};
      scratch.shells[edge] = static_cast<std::uint8_t>(shell);
      if (square < collapse_distance * collapse_distance) chunk.report->mark_collapsed(team, atom, neighbor);
    }
    found.shells = team.bit_or(found.shells);
    if (found.near_edges > most_angular_neighbors) {
      if (team.rank() == 0) chunk.report->mark_crowded(team, atom);
      return {};
    }
    if (found.edges <= chunk.capacity.edges && found.near_edges <= chunk.capacity.near_edges) return found;

    // The centre goes on without edges. The host will make room and evaluate again.
    if (team.rank() == 0) {
      team.atomic_max(&chunk.report->edges_wanted, found.edges);
      team.atomic_max(&chunk.report->near_edges_wanted, found.near_edges);
    }
    return {};
  }

  // Edges keep their order within a shell, so that sums over them have the same bits in every run.
  template <class Team>
  ANI_INLINE void sort(const Team& team, int index, const Found& found, const Scratch& scratch) const {
    const int elements = model.layout.elements;
    int* const starts = chunk.shell_starts[index];
    Edge<T>* const edges = chunk.edges[index];
    std::uint8_t* const edge_elements = chunk.edge_elements[index];
    int placed = 0;
    for (int shell = 0; shell < 2 * elements; ++shell) {
      if (team.rank() == 0) starts[shell] = placed;
      if ((found.shells >> shell & 1) == 0) continue;
      ANI_ROLLED
      for (int first = 0; first < found.edges; first += team.size()) {
        const int edge = first + team.rank();
        const bool belongs = edge < found.edges && scratch.shells[edge] == shell;
        const Prefix prefix = team.scan(belongs);
        if (belongs) {
          edges[placed + prefix.before] = scratch.edges[edge];
          edge_elements[placed + prefix.before] =
              static_cast<std::uint8_t>(shell < elements ? shell : shell - elements);
        }
        placed += prefix.total;
      }
    }
    if (team.rank() == 0) starts[2 * elements] = placed;
  }
};

}  // namespace ani::gpu
