#include "region/links.h"

#include <algorithm>
#include <map>

#include "ani/error.h"
#include "ani/periodic_table.h"
#include "region/bonded_terms.h"
#include "region/host_styles.h"

namespace ani::region {
namespace {

// Of the sum of covalent radii. Between carbons that is 1.425 angstrom: above benzene, and below biphenyl.
constexpr double shortest_single_bond = 0.95;
constexpr double heaviest_hydrogen = 6.1;  // after repartitioning

double single_bond(const std::string& one, const std::string& other) {
  return covalent_radius(one).value_or(0) + covalent_radius(other).value_or(0);
}

struct End {
  const Site& site;
  const std::string& symbol;

  bool is_known() const { return atomic_number(symbol) != 0; }
  bool is_terminal() const { return site.bond_count == 1; }
  bool is_hydrogen() const {
    return is_known() ? symbol == "H" : is_terminal() && site.mass < heaviest_hydrogen;
  }
  bool is_metal() const { return is_known() && !is_listed(symbol, "H B C N O F Si P S Cl Ge As Se Br Te I"); }
  bool is_unsaturated() const {
    static const std::map<std::string, int> valences{{"C", 4}, {"N", 3}, {"O", 2}, {"S", 2}};
    return valences.count(symbol) > 0 && site.bond_count < valences.at(symbol);
  }
  std::string name() const {
    return "atom " + std::to_string(site.id) + (is_known() ? " (" + symbol + ")" : "");
  }
};

// Why a hydrogen cannot stand in for the outer atom, or nothing.
std::string objection(const End& inner, const End& outer, double rest_length) {
  if (inner.is_hydrogen() || outer.is_hydrogen()) return "a bond to hydrogen";
  if (outer.is_metal()) return "a bond to a metal";
  if (inner.is_terminal()) return "the inner atom's only bond";
  if (!outer.is_unsaturated()) return "";
  const double single = single_bond(inner.symbol, outer.symbol);
  const bool is_short = rest_length > 0 && rest_length < shortest_single_bond * single;
  return outer.is_terminal() || (inner.is_unsaturated() && is_short) ? "a multiple or aromatic bond" : "";
}

}  // namespace

std::vector<Link> find_links(LAMMPS* lmp, const Region& region, const Words& symbols) {
  std::vector<Link> links;
  for (const Term& bond : region.bonds) {
    const int inside = std::min(bond.sites[0], bond.sites[1]),
              outside = std::max(bond.sites[0], bond.sites[1]);
    if (region.contains(outside)) continue;
    const End inner{region.sites[inside], symbols[inside]}, outer{region.sites[outside], symbols[outside]};
    if (const std::string reason = objection(inner, outer, rest_length(lmp, bond)); !reason.empty()) {
      throw Error(
          "the region's border cuts between " + inner.name() + ", inside, and " + outer.name() +
          ", outside. That is " + reason +
          ", which a link hydrogen cannot replace. Move the border to a single bond between heavy atoms, "
          "best two carbons");
    }
    const auto twin =
        std::find_if(links.begin(), links.end(), [&](const Link& link) { return link.outer == outside; });
    if (twin == links.end()) {
      links.push_back({inside, outside, single_bond(inner.symbol, "H")});
    } else if (twin->inner != inside) {
      throw Error(outer.name() + " is outside the region but bonded to both atom " + region.id(twin->inner) +
                  " and atom " + region.id(inside) +
                  " inside, so two link hydrogens would overlap. Add it to the region, with its hydrogens");
    }
  }
  return links;
}

}  // namespace ani::region
