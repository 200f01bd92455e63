#include "species/molecules.h"

#include <algorithm>
#include <tuple>

#include "ani/formula.h"
#include "ani/periodic_table.h"

namespace ani::species {
namespace {

// So a network that spans the cell sends a few parts from each rank, and not its atoms.
std::vector<Part> merged(std::vector<Part> parts) {
  const auto kind = [](const Part& part) {
    return std::tie(part.molecule, part.element, part.origin.molecule);
  };
  std::stable_sort(parts.begin(), parts.end(),
                   [&](const Part& a, const Part& b) { return kind(a) < kind(b); });
  std::size_t kept = 0;
  for (const Part& part : parts) {
    if (kept == 0 || kind(parts[kept - 1]) != kind(part)) {
      parts[kept++] = part;
      continue;
    }
    Part& sum = parts[kept - 1];
    sum.atoms += part.atoms;
    sum.lowest_id = std::min(sum.lowest_id, part.lowest_id);
  }
  parts.resize(kept);
  return parts;
}

}  // namespace

Molecules find_molecules(MPI_Comm world, Key keys, std::vector<Part> atoms, std::vector<Link> bonds) {
  const std::vector<Key> roots =
      lowest_connected(world, keys, std::move(bonds)).fetch(atoms, &Part::molecule);
  for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i].molecule = roots[i];

  KeyTable<Molecule> molecules(world, keys);
  std::vector<Part> parts = merged(molecules.deliver(merged(std::move(atoms)), &Part::molecule));
  for (const Part& part : parts) {
    Molecule& whole = molecules[part.molecule];
    const std::int64_t id = whole.atoms == 0 ? part.lowest_id : std::min(whole.id, part.lowest_id);
    whole = {part.molecule, whole.atoms + part.atoms, id};
  }
  return {molecules.fetch(roots), std::move(parts)};
}

std::map<std::string, std::int64_t> Molecules::species() const {
  using Composition = std::vector<std::pair<int, std::int64_t>>;  // elements and their atoms
  std::map<Composition, std::int64_t> tally;
  Composition composition;
  for_each_run(parts, &Part::molecule, [&](auto part, auto end) {
    for (composition.clear(); part != end; ++part) {
      if (composition.empty() || composition.back().first != part->element)
        composition.emplace_back(part->element, 0);
      composition.back().second += part->atoms;
    }
    ++tally[composition];
  });

  std::map<std::string, std::int64_t> counts;
  for (const auto& [elements, count] : tally) {
    ElementCounts symbols;
    for (const auto& [element, atoms] : elements) symbols[element_symbol(element)] = atoms;
    counts[hill_formula(symbols)] = count;
  }
  return counts;
}

}  // namespace ani::species
