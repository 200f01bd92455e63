#include "host/ranks.h"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "ani/error.h"
#include "comm.h"
#include "lammps.h"

namespace ani::glue {

void broadcast(LAMMPS* lmp, std::string& bytes, int root) {
  constexpr long long largest_piece = 1 << 30;  // MPI counts in int
  auto size = static_cast<long long>(bytes.size());
  MPI_Bcast(&size, 1, MPI_LONG_LONG, root, lmp->world);
  bytes.resize(size);
  for (long long sent = 0; sent < size; sent += largest_piece) {
    MPI_Bcast(&bytes[sent], static_cast<int>(std::min(largest_piece, size - sent)), MPI_CHAR, root,
              lmp->world);
  }
}

std::vector<std::string> gather_texts(LAMMPS* lmp, std::string text) {
  int size = static_cast<int>(text.size());
  std::vector<int> sizes(lmp->comm->nprocs), starts(lmp->comm->nprocs + 1);
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, lmp->world);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  std::string all(starts.back(), '\0');
  MPI_Allgatherv(text.data(), size, MPI_CHAR, all.data(), sizes.data(), starts.data(), MPI_CHAR, lmp->world);
  std::vector<std::string> texts;
  for (int rank = 0; rank < lmp->comm->nprocs; ++rank) texts.push_back(all.substr(starts[rank], sizes[rank]));
  return texts;
}

std::string first_message(LAMMPS* lmp, std::string message) {
  const int nobody = lmp->comm->nprocs;
  int mine = message.empty() ? nobody : lmp->comm->me;
  int first = nobody;
  MPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, lmp->world);
  if (first != nobody) broadcast(lmp, message, first);
  return message;
}

double sum_over_ranks(LAMMPS* lmp, double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, lmp->world);
  return value;
}

void on_all_ranks(LAMMPS* lmp, const std::function<void()>& action) {
  const std::string failure = first_message(lmp, failure_of(action));
  if (!failure.empty()) throw Error(failure);
}

void on_first_rank(LAMMPS* lmp, const std::function<void()>& action) {
  on_all_ranks(lmp, [&] {
    if (lmp->comm->me == 0) action();
  });
}

int rank_on_node([[maybe_unused]] LAMMPS* lmp) {
  int rank = 0;
#ifndef MPI_STUBS
  int processes = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &processes);
  if (processes == lmp->comm->nprocs) {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(lmp->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank);
    MPI_Comm_free(&node);
    return rank;
  }
  // Other partitions may never get here, so a collective call could hang. The launcher knows the answer.
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK",
        "MPT_LRANK", "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"}) {
    if (const char* value = std::getenv(name)) return std::atoi(value);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  return rank;
}

}  // namespace ani::glue
