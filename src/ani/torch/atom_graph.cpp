#include "ani/torch/atom_graph.h"

#include <utility>

#include "ani/edges.h"
#include "ani/error.h"

namespace ani {
namespace {

constexpr int no_node = -1;

// Nodes are numbered as they are met, starting with the centres.
class GraphBuilder {
 public:
  GraphBuilder(const Neighborhood& atoms, const std::vector<int>& centres, const GraphShape& shape)
      : atoms_(atoms), shape_(shape) {
    for (const int centre : centres) add_node(centre);
    result_.graph.counted = node_count();
  }

  int node_count() const { return static_cast<int>(result_.atoms.size()); }
  int atom(int node) const { return result_.atoms[node]; }

  int add_node(int atom) {
    result_.graph.numbers.push_back(shape_.numbers[atoms_.element(atom)]);
    result_.atoms.push_back(atom);
    return node_count() - 1;
  }

  // Nodes from `first_leaf` on will not have their own edges added.
  template <class NodeOf>
  void add_edges(int node, int first_leaf, NodeOf&& node_of) {
    const int centre = atom(node);
    for_each_edge(atoms_, centre, shape_.cutoff, [&](int neighbor, int, const Vec3<double>& vector) {
      const int other = node_of(neighbor);
      const bool mirrored = other >= first_leaf;
      result_.edges.push_back({centre, neighbor, result_.graph.vectors.size(), mirrored});
      result_.graph.add_edge(node, other, vector);
      if (mirrored) result_.graph.add_edge(other, node, -1.0 * vector);
    });
  }

  AtomGraph finish() { return std::move(result_); }

 private:
  const Neighborhood& atoms_;
  const GraphShape& shape_;
  AtomGraph result_;
};

}  // namespace

AtomGraph connected_graph(const Neighborhood& atoms, const std::vector<int>& centres,
                          const GraphShape& shape) {
  GraphBuilder builder(atoms, centres, shape);
  std::vector<int> nodes(atoms.atom_count, no_node);
  for (int node = 0; node < builder.node_count(); ++node) nodes[builder.atom(node)] = node;
  const auto node_of = [&](int image) {
    const int atom = atoms.owners != nullptr ? atoms.owners[image] : image;
    if (nodes[atom] == no_node) nodes[atom] = builder.add_node(atom);
    return nodes[atom];
  };
  std::vector<bool> has_row(atoms.atom_count);
  for (int index = 0; index < atoms.centre_count; ++index) has_row[atoms.centres[index]] = true;

  // Each shell of nodes adds the next, and the one that the last hop reaches is all leaves.
  for (int hop = 1, node = 0; hop <= shape.hops; ++hop) {
    const int shell_end = builder.node_count();
    const int first_leaf = hop == shape.hops ? shell_end : atoms.atom_count;
    for (; node < shell_end; ++node) {
      if (!has_row[builder.atom(node)]) {
        throw Error("the neighbor list has no row for an atom whose neighbours this model needs");
      }
      builder.add_edges(node, first_leaf, node_of);
    }
  }
  return builder.finish();
}

AtomGraph separate_stars(const Neighborhood& atoms, const std::vector<int>& centres,
                         const GraphShape& shape) {
  GraphBuilder builder(atoms, centres, shape);
  const int first_leaf = builder.node_count();
  for (int node = 0; node < first_leaf; ++node) {
    builder.add_edges(node, first_leaf, [&](int neighbor) { return builder.add_node(neighbor); });
  }
  return builder.finish();
}

}  // namespace ani
