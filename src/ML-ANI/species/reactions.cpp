#include "species/reactions.h"

#include <algorithm>

#include "ani/formula.h"
#include "ani/periodic_table.h"
#include "ani/words.h"

namespace ani::species {
namespace {

// New and old molecules are the nodes of one graph. Atoms that were added since the last window count as
// one reactant for each molecule that they are in.
Key product_node(const Part& part) { return 2 * part.molecule; }
Key reactant_node(const Part& part) {
  return part.origin.molecule == no_key ? product_node(part) : 2 * part.origin.molecule + 1;
}

// Leaves out the molecules that have the same atoms as before, and those that are all new.
std::vector<Part> changed_parts(const std::vector<Part>& parts) {
  std::vector<Part> changed;
  for_each_run(parts, &Part::molecule, [&](auto first, auto end) {
    const Origin& origin = first->origin;
    bool one_origin = true;
    std::int64_t atoms = 0;
    for (auto part = first; part != end; ++part) {
      one_origin &= part->origin.molecule == origin.molecule;
      atoms += part->atoms;
    }
    if (!one_origin || atoms < origin.atoms) changed.insert(changed.end(), first, end);
  });
  return changed;
}

struct ReactingPart {
  Key reaction;
  Part part;
};

class Equation {
 public:
  void add(const Part& part) {
    const std::string symbol = element_symbol(part.element);
    if (part.origin.molecule != no_key)
      deleted_atoms_ += (reactants_.count(reactant_node(part)) ? 0 : part.origin.atoms) - part.atoms;
    reactants_[reactant_node(part)][symbol] += part.atoms;
    products_[product_node(part)][symbol] += part.atoms;
  }

  bool balances() const { return deleted_atoms_ == 0; }
  std::string text() const { return terms(reactants_) + " -> " + terms(products_); }

 private:
  using Side = std::map<Key, ElementCounts>;

  static std::string terms(const Side& side) {
    std::vector<std::string> formulas;
    for (const auto& [node, counts] : side) formulas.push_back(hill_formula(counts));
    std::sort(formulas.begin(), formulas.end());
    return join(formulas, " + ");
  }

  Side reactants_, products_;
  std::int64_t deleted_atoms_ = 0;  // from the reactants
};

}  // namespace

std::vector<std::string> find_reactions(MPI_Comm world, const Molecules& molecules) {
  std::vector<Link> links;
  std::vector<ReactingPart> parts;
  Key nodes = 0;
  for (const Part& part : changed_parts(molecules.parts)) {
    const auto [low, high] = std::minmax({product_node(part), reactant_node(part)});
    links.push_back({high, low});
    parts.push_back({no_key, part});
    nodes = std::max(nodes, high + 1);
  }
  const KeyTable<Key> reactions = lowest_connected(world, over_ranks(world, MPI_MAX, nodes), links);
  const std::vector<Key> roots = reactions.fetch(links, &Link::low);
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].reaction = roots[i];
  parts = reactions.deliver(parts, &ReactingPart::reaction);
  std::sort(parts.begin(), parts.end(), [](const auto& a, const auto& b) { return a.reaction < b.reaction; });

  std::vector<std::string> equations;
  for_each_run(parts, &ReactingPart::reaction, [&](auto reacting, auto end) {
    Equation equation;
    for (; reacting != end; ++reacting) equation.add(reacting->part);
    if (equation.balances()) equations.push_back(equation.text());
  });
  return equations;
}

}  // namespace ani::species
