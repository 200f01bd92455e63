// Turns a neighbor list into the graph that an edge model reads.
#pragma once

#include "ani/neighborhood.h"
#include "ani/torch/edge_model.h"

namespace ani {

// Ties an edge of the graph to the two atoms that its gradient pushes.
struct AtomEdge {
  int centre, neighbor;
  std::size_t edge;
  bool mirrored;  // the next edge is its reverse, added because the neighbour's own edges are left out
};

struct AtomGraph {
  EdgeGraph graph;
  std::vector<int> atoms;  // [node]
  std::vector<AtomEdge> edges;
};

struct GraphShape {
  double cutoff;
  int hops;
  std::vector<int> numbers;  // [element]
};

// All that the energies of `centres` depend on, and no more. Ghosts share their owners' nodes if the owners
// are known. Otherwise the list must have rows for the ghosts that are fewer than `hops` edges away.
AtomGraph connected_graph(const Neighborhood& atoms, const std::vector<int>& centres,
                          const GraphShape& shape);

// For one hop. Each centre gets its own copies of its neighbours, so that an edge's gradient is that of one
// atom's energy, whichever end of an edge the model adds to.
AtomGraph separate_stars(const Neighborhood& atoms, const std::vector<int>& centres, const GraphShape& shape);

}  // namespace ani
