#include "region/capped_region.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "ani/error.h"
#include "comm.h"
#include "lammps.h"

namespace ani::region {

// A small region's time goes into reading weights. So ranks take runs of one element, and each reads few
// networks.
CappedRegion::CappedRegion(LAMMPS* lmp, const glue::Reporter& reporter, std::vector<Link> links,
                           std::vector<int> elements, double cutoff)
    : lmp_(lmp),
      reporter_(reporter),
      links_(std::move(links)),
      elements_(std::move(elements)),
      cutoff_(cutoff),
      order_(elements_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(), [&](int a, int b) { return elements_[a] < elements_[b]; });
  const auto start = [&](std::size_t rank) {
    return static_cast<int>(rank * order_.size() / lmp->comm->nprocs);
  };
  std::rotate(order_.begin(), order_.begin() + start(lmp->comm->me), order_.end());
  centre_count_ = start(lmp->comm->me + 1) - start(lmp->comm->me);
}

void CappedRegion::place(const Frame& frame) {
  std::vector<Vector> positions(frame.positions.begin(), frame.positions.begin() + real_count());
  cut_bonds_.clear();
  for (const Link& link : links_) {
    const Vector bond = cut_bonds_.emplace_back(frame.separation(link.inner, link.outer));
    positions.push_back(frame.positions[link.inner] + link.length / std::sqrt(dot(bond, bond)) * bond);
  }

  std::vector<Vector> ordered;
  for (const int atom : order_) ordered.push_back(positions[atom]);
  std::vector<Vector> places;
  std::vector<int> types;
  atom_of_.clear();
  for (const Cell::Image& image : frame.cell.images(ordered, cutoff_)) {
    places.push_back(image.position);
    types.push_back(atom_of_.emplace_back(order_[image.atom]));
  }
  cluster_.emplace(places, std::move(types), elements_, centre_count_, cutoff_);
}

Status CappedRegion::add(Engine& engine, Request request, Tally& tally) {
  request.atom_energies = request.atom_virials = tally.per_atom();
  Neighborhood atoms = cluster_->neighborhood();
  atoms.exchange = this;
  Evaluation result;
  const std::string failure = failure_of([&] { result = evaluate(engine, atoms, request); });
  if (!failure.empty()) reporter_.stop_alone(failure);

  tally.model_energy() += result.energy;
  tally.add_virial(1, result.virial.data());
  for (int row = 0; row < atoms.atom_count; ++row) {
    const Vector force{result.forces[3 * row], result.forces[3 * row + 1], result.forces[3 * row + 2]};
    tally.add_force(site(row), force);
    if (is_link(row)) project(link_of(row), force, tally);
    if (!tally.per_atom()) continue;
    tally.add_to_atom(site(row), 1, result.atom_energies[row], &result.atom_virials[6 * row]);
  }
  return result.status;
}

// The inner atom already has all of the link's force. The part across the bond turns it, so the outer atom
// takes a lever's share of that. The part along it does no work when the box is strained, since the length is
// fixed.
void CappedRegion::project(int link, const Vector& force, Tally& tally) const {
  const auto [inner, outer_atom, length] = links_[link];
  const Vector& bond = cut_bonds_[link];
  const double r_squared = dot(bond, bond), lever = length / std::sqrt(r_squared);
  const Vector along = dot(force, bond) / r_squared * bond;
  tally.add_force(outer_atom, lever * (force - along));
  tally.add_force(inner, lever * (along - force));
  const Virial idle = outer(lever * bond, along);
  tally.add_virial(-1, idle.data());
  if (tally.per_atom()) tally.add_to_atom(inner, -1, 0, idle.data());
}

void CappedRegion::fill_ghosts(double* values) {
  std::vector<double> of_atom(elements_.size());
  for (int centre = 0; centre < centre_count_; ++centre) of_atom[atom_of_[centre]] = values[centre];
  MPI_Allreduce(MPI_IN_PLACE, of_atom.data(), static_cast<int>(of_atom.size()), MPI_DOUBLE, MPI_SUM,
                lmp_->world);
  for (std::size_t row = centre_count_; row < atom_of_.size(); ++row) values[row] = of_atom[atom_of_[row]];
}

}  // namespace ani::region
