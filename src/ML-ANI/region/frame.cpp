#include "region/frame.h"

#include <cmath>

#include "ani/error.h"
#include "atom.h"
#include "lammps.h"

namespace ani::region {
namespace {

template <class Row>
void sum_rows(LAMMPS* lmp, std::vector<Row>& rows) {
  const int count = static_cast<int>(rows.size() * (sizeof(Row) / sizeof(double)));
  MPI_Allreduce(MPI_IN_PLACE, rows.data(), count, MPI_DOUBLE, MPI_SUM, lmp->world);
}

}  // namespace

void gather_frame(LAMMPS* lmp, const Region& region, Frame& frame) {
  struct Row {
    Vector position;
    double charge, owners;
  };
  LAMMPS_NS::Atom& atom = *lmp->atom;
  const std::size_t count = region.sites.size();
  std::vector<Row> rows(count);
  frame.local.assign(count, -1);
  for (std::size_t site = 0; site < count; ++site) {
    const LAMMPS_NS::tagint id = region.sites[site].id;
    const int i = id <= atom.map_tag_max ? atom.map(id) : -1;
    if (i < 0 || i >= atom.nlocal) continue;
    frame.local[site] = i;
    rows[site] = {{atom.x[i][0], atom.x[i][1], atom.x[i][2]}, atom.q_flag != 0 ? atom.q[i] : 0, 1};
  }
  sum_rows(lmp, rows);

  frame.cell = Cell(*lmp->domain);
  frame.positions.clear();
  frame.charges.clear();
  for (const auto& [position, charge, owners] : rows) {
    if (owners != 1 || !std::isfinite(dot(position, position))) {
      throw Error(
          "atom " + region.id(static_cast<int>(frame.positions.size())) +
          ", in or next to the region, has been lost or deleted. If the run has blown up, shorten the "
          "timestep, or minimise first");
    }
    frame.positions.push_back(position);
    frame.charges.push_back(charge);
  }
}

void Tally::start(int site_count, bool per_atom) {
  width_ = per_atom ? 10 : 3;
  values_.assign(totals + width_ * site_count, 0);
}

void Tally::sum_over_ranks(LAMMPS* lmp) { sum_rows(lmp, values_); }

}  // namespace ani::region
