#include "species/route.h"

#include <numeric>

namespace ani::species {

Route::Route(MPI_Comm world, const std::vector<int>& destinations) : world_(world) {
  int ranks;
  MPI_Comm_size(world, &ranks);
  outgoing_ = incoming_ = {std::vector<int>(ranks), std::vector<int>(ranks)};
  for (const int rank : destinations) ++outgoing_.counts[rank];
  MPI_Alltoall(outgoing_.counts.data(), 1, MPI_INT, incoming_.counts.data(), 1, MPI_INT, world);
  for (Layout* layout : {&outgoing_, &incoming_})
    std::partial_sum(layout->counts.begin(), layout->counts.end() - 1, layout->starts.begin() + 1);

  std::vector<int> next = outgoing_.starts;
  places_.reserve(destinations.size());
  for (const int rank : destinations) places_.push_back(next[rank]++);
}

void Route::swap(const void* from, const Layout& sent, void* to, const Layout& received,
                 int item_bytes) const {
  MPI_Datatype item;
  MPI_Type_contiguous(item_bytes, MPI_BYTE, &item);
  MPI_Type_commit(&item);
  // The stand-in for MPI in a serial LAMMPS takes nothing as const.
  const auto ints = [](const std::vector<int>& values) { return const_cast<int*>(values.data()); };
  MPI_Alltoallv(const_cast<void*>(from), ints(sent.counts), ints(sent.starts), item, to,
                ints(received.counts), ints(received.starts), item, world_);
  MPI_Type_free(&item);
}

long long over_ranks(MPI_Comm world, MPI_Op operation, long long value) {
  long long result = 0;
  MPI_Allreduce(&value, &result, 1, MPI_LONG_LONG, operation, world);
  return result;
}

}  // namespace ani::species
