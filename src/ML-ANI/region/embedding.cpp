#include "region/embedding.h"

#include <algorithm>

#include "ani/error.h"
#include "ani/formula.h"
#include "ani/setup/lone_atoms.h"
#include "exchange/spread.h"
#include "region/closed_shell.h"

namespace ani::region {
namespace {

constexpr std::size_t most_links_logged = 20;

Words site_symbols(const Region& region, const Words& type_symbols) {
  Words symbols;
  for (const Site& site : region.sites) symbols.push_back(type_symbols[site.type - 1]);
  return symbols;
}

// [atom of the capped region]
std::vector<int> capped_elements(const Region& region, const Words& symbols, const std::vector<Link>& links,
                                 const Words& known) {
  std::vector<int> elements;
  const auto add = [&](const std::string& symbol, const std::string& atom) {
    const auto element = std::find(known.begin(), known.end(), symbol);
    elements.push_back(static_cast<int>(element - known.begin()));
    if (element != known.end()) return;
    throw Error(atom + " is " + symbol + ", and the model has only " + join(known) +
                ". Leave it out of the region, or use a model that has its element");
  };
  for (int atom = 0; atom < region.size; ++atom) {
    add(symbols[atom],
        "atom " + region.id(atom) + ", of type " + std::to_string(region.sites[atom].type) + ",");
  }
  for (const Link& link : links) add("H", "the link atom on atom " + region.id(link.inner));
  return elements;
}

}  // namespace

Embedding::Embedding(LAMMPS* lmp, const glue::Reporter& reporter, int group, const Words& type_symbols,
                     const glue::ModelFacts& model)
    : lmp_(lmp),
      region_(gather_region(lmp, group)),
      symbols_(site_symbols(region_, type_symbols)),
      pairs_(lmp, region_),
      links_(find_links(lmp, region_, symbols_)),
      bonded_(lmp, region_),
      capped_(lmp, reporter, links_, capped_elements(region_, symbols_, links_, model.elements),
              model.cutoff) {}

std::string Embedding::ion_or_radical() const { return find_ion_or_radical(region_, symbols_, links_); }

std::string Embedding::description() const {
  ElementCounts formula{{"H", links_.size()}};
  double charge = 0;
  for (int atom = 0; atom < region_.size; ++atom) {
    ++formula[symbols_[atom]];
    charge += region_.sites[atom].charge;
  }
  std::string text = hill_formula(formula) + ": " + counted(region_.size, "atom") + " and " +
                     counted(links_.size(), "link atom") + ", classical charge " +
                     number_text(std::round(1000 * charge) / 1000 + 0.0);
  for (std::size_t index = 0; index < std::min(links_.size(), most_links_logged); ++index) {
    const auto [inner, outer, length] = links_[index];
    text += "\n  link H at " + number_text(length) + " angstrom from " + name_site(inner) +
            ", towards atom " + region_.id(outer);
  }
  if (links_.size() > most_links_logged) text += "\n  and so on";
  const std::size_t size = region_.size;
  return text + "\n  removes " + join(bonded_.counts(), ", ") + " and " +
         counted(size * (size - 1) / 2, "pair");
}

double Embedding::self_energy(Engine& engine, const glue::ModelFacts& model) const {
  const std::vector<double> lone =
      lone_atom_energies(engine, static_cast<int>(model.elements.size()), model.member_count);
  double energy = 0;
  for (const int element : capped_.elements()) energy += lone[element];
  return energy;
}

Tally& Embedding::evaluate(Engine& engine, const Request& request, bool per_atom) {
  gather_frame(lmp_, region_, frame_);
  tally_.start(static_cast<int>(region_.sites.size()), per_atom);
  capped_.place(frame_);
  status_ = capped_.add(engine, request, tally_);
  bonded_.remove(frame_, tally_);
  pairs_.remove(frame_, tally_);
  tally_.sum_over_ranks(lmp_);
  return tally_;
}

glue::Sites Embedding::status_sites() const {
  const Neighborhood rows = capped_.rows();
  return {rows.positions, rows.atom_count, [this](int row) {
            return (capped_.is_link(row) ? "the link on " : "") + name_site(capped_.site(row));
          }};
}

std::vector<std::array<double, 2>> Embedding::spreads(Engine& engine, Request request) {
  const int sites = static_cast<int>(region_.sites.size());
  glue::Spread of_energy, of_force;
  of_energy.start(sites, 1);
  of_force.start(sites, 3);
  request.is_for_spread = true;
  Tally member;
  std::vector<double> energies(sites);
  std::vector<double> forces(3 * energies.size());
  for (const int members = std::exchange(request.member_count, 1); request.first_member < members;
       ++request.first_member) {
    member.start(sites, true);
    capped_.add(engine, request, member);
    member.sum_over_ranks(lmp_);  // a force must be whole before it is squared
    for (int site = 0; site < sites; ++site) {
      energies[site] = member.atom_energy(site);
      std::copy_n(member.force(site), 3, &forces[3 * site]);
    }
    of_energy.add_member(energies.data());
    of_force.add_member(forces.data());
  }
  const double *energy = of_energy.finish(), *force = of_force.finish();
  std::vector<std::array<double, 2>> rows;
  for (int site = 0; site < sites; ++site) rows.push_back({energy[site], force[site]});
  return rows;
}

std::string Embedding::name_site(int site) const {
  return "atom " + region_.id(site) + " (" + symbols_[site] + ")";
}

}  // namespace ani::region
