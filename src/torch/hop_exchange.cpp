#include "hop_exchange.h"

#include <numeric>

#include "comm.h"
#include "neigh_list.h"
#include "neigh_request.h"
#include "neighbor.h"

namespace ani::glue {

bool HopExchange::needs_ghost_edges() const { return model().facts().hops > 1 && lmp_->comm->nprocs > 1; }

void HopExchange::request_list() {
  LAMMPS_NS::NeighRequest* request = request_from_lammps();
  if (!needs_ghost_edges()) return;
  request->enable_ghost();
  widen_ghost_shell();
}

void HopExchange::widen_ghost_shell() {
  LAMMPS_NS::Comm& comm = *lmp_->comm;
  if (comm.mode != LAMMPS_NS::Comm::SINGLE || lmp_->neighbor->style == LAMMPS_NS::Neighbor::MULTI) {
    reporter_.stop(
        "on several ranks, a model with more than one hop needs 'comm_modify mode single' and 'neighbor SKIN "
        "bin'");
  }
  const ModelFacts& facts = model().facts();
  const double width = facts.hops * facts.cutoff + lmp_->neighbor->skin;
  if (comm.cutghostuser >= width) return;
  comm.cutghostuser = width;
  reporter_.log("ML-ANI ghost shell widened to " + number_text(width) + " angstrom, for " +
                std::to_string(facts.hops) + " hops");
}

void HopExchange::evaluate(Engine& engine, const Request& request, Results& results) {
  Neighborhood atoms = host_neighborhood();
  if (needs_ghost_edges()) atoms.centre_count += list_->gnum;
  if (lmp_->comm->nprocs == 1) {
    std::vector<double> indices(atoms.atom_count);
    std::iota(indices.begin(), indices.end(), 0);
    fill_ghosts(indices.data());
    owners_.assign(indices.begin(), indices.end());
    atoms.owners = owners_.data();
  }
  run(engine, atoms, request, results);
}

}  // namespace ani::glue
