#include "ani/engine.h"

#include <cmath>
#include <numeric>

#include "ani/error.h"

namespace ani {

double Request::weight(int requested_member) const {
  return member_weights.empty() ? 1.0 / member_count : member_weights[requested_member];
}

double Request::total_weight() const {
  return member_weights.empty() ? 1 : std::accumulate(member_weights.begin(), member_weights.end(), 0.0);
}

void Status::mark_bad(int centre) {
  if (!bad_atom || centre < *bad_atom) bad_atom = centre;
}

void Status::mark_crowded(int centre) {
  if (!crowded_atom || centre < *crowded_atom) crowded_atom = centre;
}

void Status::mark_collapsed(int centre, int neighbor) {
  const std::array<int, 2> pair{centre, neighbor};
  if (!collapsed_pair || pair < *collapsed_pair) collapsed_pair = pair;
}

void Status::merge(const Status& other) {
  if (other.bad_atom) mark_bad(*other.bad_atom);
  if (other.crowded_atom) mark_crowded(*other.crowded_atom);
  if (other.collapsed_pair) mark_collapsed((*other.collapsed_pair)[0], (*other.collapsed_pair)[1]);
}

void clear_totals(const Request& request, Results& results) {
  results.energy = 0;
  results.virial = {};
  results.member_energies.assign(request.member_energies ? request.member_count : 0, 0.0);
  results.status = {};
}

void require_host_memory(const Neighborhood& neighborhood) {
  if (neighborhood.memory != Memory::host) {
    throw Error("this engine runs on the host, but was given atoms in device memory");
  }
}

void require_members(const Request& request, int available) {
  const int last = request.first_member + request.member_count;
  if (request.first_member < 0 || request.member_count < 1 || last > available) {
    throw Error("members " + std::to_string(request.first_member + 1) + " to " + std::to_string(last) +
                " were requested, but the model has " + std::to_string(available));
  }
  const auto weights = static_cast<int>(request.member_weights.size());
  if (weights != 0 && weights != request.member_count) {
    throw Error(std::to_string(weights) + " weights were given for " + std::to_string(request.member_count) +
                " members");
  }
  if (!std::isfinite(request.total_weight())) throw Error("a member's weight is not finite");
}

void require_ghost_owners(const Neighborhood& neighborhood) {
  if (neighborhood.exchange == nullptr && neighborhood.owners == nullptr &&
      neighborhood.atom_count > neighborhood.owned_count)
    throw Error("a model with dispersion cannot run here, where ghost atoms have no known owners");
}

void fill_ghosts(const Neighborhood& neighborhood, double* values) {
  require_ghost_owners(neighborhood);
  if (neighborhood.exchange != nullptr) return neighborhood.exchange->fill_ghosts(values);
  for (int ghost = neighborhood.owned_count; ghost < neighborhood.atom_count; ++ghost)
    values[ghost] = values[neighborhood.owners[ghost]];
}

}  // namespace ani
