// The mean of min(distance, cap) is within the cutoff when the mean depth below the cap is at least
// cap - cutoff. An absent pair has no depth, so it needs no record. Depths are whole numbers, which makes
// their sums exact.
#include "species/bond_window.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ani/error.h"
#include "atom.h"
#include "host/ranks.h"
#include "lammps.h"
#include "species/halo.h"
#include "species/site_grid.h"

namespace ani::species {
namespace {

constexpr int depth_at_cutoff = 1000000;

// In a small cell several images of the partner may be near, and the nearest counts.
void note(Track& track, Key partner, int depth) {
  for (Contact& contact : track.contacts)
    if (contact.partner == partner) return void(contact.latest = std::max(contact.latest, depth));
  track.contacts.push_back({partner, 0, depth});
}

void add_latest(Track& track, LAMMPS_NS::tagint id) {
  ++track.samples;
  for (Contact& contact : track.contacts) contact.depth += std::exchange(contact.latest, 0);
  if (track.contacts.size() > Track::most_contacts)
    throw Error("atom " + std::to_string(id) + " has come near more than " +
                std::to_string(Track::most_contacts) +
                " others in one window. Shorten the window, Nevery times Nrepeat, or the cutoffs");
}

void check(const Site& site, LAMMPS_NS::tagint id) {
  constexpr double farthest = 1e12;
  if (!(dot(site.position, site.position) < farthest * farthest))
    throw Error("atom " + std::to_string(id) +
                " has flown off, so the run is unstable. Try a shorter timestep");
  if (site.element == BondRules::unknown_element)
    throw Error("atom " + std::to_string(id) +
                " has joined the group, and its type's element is not known. " +
                "Add the keyword elements, with a symbol or NULL for each type");
}

}  // namespace

// An atom that changes its element, or leaves the group and comes back, is a new atom.
std::vector<Site> BondWindow::enrol(LAMMPS_NS::LAMMPS* lmp, int groupbit, const BondRules& rules) {
  const LAMMPS_NS::Atom& atoms = *lmp->atom;
  std::vector<Site> sites;
  sites.reserve(atoms.nlocal);
  long long newcomers = 0;
  for (int i = 0; i < atoms.nlocal; ++i) {
    Track& track = tracks[i];
    const int element = atoms.mask[i] & groupbit ? rules.element(atoms.type[i]) : 0;
    if (element != track.element) track.origin = {};
    if (element != track.element || samples == 0) {
      track.key = no_key;
      track.element = element;
      track.samples = 0;
      track.contacts.clear();
    }
    if (element == 0) continue;
    sites.push_back({{atoms.x[i][0], atoms.x[i][1], atoms.x[i][2]}, track.key, element, i});
    newcomers += track.key == no_key;
  }

  long long up_to_here = 0;
  MPI_Scan(&newcomers, &up_to_here, 1, MPI_LONG_LONG, MPI_SUM, lmp->world);
  Key next = keys + up_to_here - newcomers;
  for (Site& site : sites)
    if (site.key == no_key) site.key = tracks[site.atom].key = next++;
  keys += over_ranks(lmp->world, MPI_SUM, newcomers);
  return sites;
}

void BondWindow::sample(LAMMPS_NS::LAMMPS* lmp, int groupbit, const BondRules& rules) {
  if (samples == 0) keys = 0;
  const std::vector<Site> owned = enrol(lmp, groupbit, rules);
  glue::on_all_ranks(lmp, [&] {
    for (const Site& site : owned) check(site, lmp->atom->tag[site.atom]);
  });

  const std::vector<Site> sites = with_halo(lmp->world, *lmp->domain, owned, rules.longest_cap());
  const double depth_per_length = depth_at_cutoff / rules.cap_beyond_cutoff();
  SiteGrid(sites, rules.longest_cap()).for_each_pair([&](const Site& a, const Site& b, double squared) {
    const Site& keeper = a.key > b.key ? a : b;
    const double cap = rules.cap(a.element, b.element);
    if (squared >= cap * cap || keeper.atom < 0 || a.key == b.key) return;
    const auto depth = static_cast<int>(std::lround((cap - std::sqrt(squared)) * depth_per_length));
    note(tracks[keeper.atom], std::min(a.key, b.key), depth);
  });

  ++samples;
  glue::on_all_ranks(lmp, [&] {
    for (const Site& site : owned) add_latest(tracks[site.atom], lmp->atom->tag[site.atom]);
  });
}

// The keeper of a contact joined last, so its samples are those in which both atoms existed.
std::vector<Link> BondWindow::bonds(LAMMPS_NS::LAMMPS* lmp) const {
  std::vector<Key> survivors;
  std::vector<Link> links;
  for (int i = 0; i < lmp->atom->nlocal; ++i) {
    const Track& track = tracks[i];
    if (track.key != no_key) survivors.push_back(track.key);
    for (const Contact& contact : track.contacts)
      if (contact.depth >= std::int64_t{depth_at_cutoff} * track.samples)
        links.push_back({track.key, contact.partner});
  }

  KeyTable<char> exists(lmp->world, keys);
  for (const Key key : exists.route(survivors).send(survivors)) exists[key] = true;
  const std::vector<char> partner_exists = exists.fetch(links, &Link::low);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < links.size(); ++i)
    if (partner_exists[i]) links[kept++] = links[i];
  links.resize(kept);
  return links;
}

}  // namespace ani::species
