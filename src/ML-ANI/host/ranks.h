// Keeping the MPI ranks in step, above all when something fails on only some of them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace LAMMPS_NS {
class LAMMPS;
}

namespace ani::glue {

using LAMMPS_NS::LAMMPS;

// Every rank must call these.

void broadcast(LAMMPS* lmp, std::string& bytes, int root = 0);

// [rank]
std::vector<std::string> gather_texts(LAMMPS* lmp, std::string text);

// The message of the lowest rank that has one.
std::string first_message(LAMMPS* lmp, std::string message);

double sum_over_ranks(LAMMPS* lmp, double value);

// If the action throws ani::Error on any rank, that error is thrown on all of them.
void on_all_ranks(LAMMPS* lmp, const std::function<void()>& action);
void on_first_rank(LAMMPS* lmp, const std::function<void()>& action);

// This process's place among those that share its machine, whatever their partition.
int rank_on_node(LAMMPS* lmp);

}  // namespace ani::glue
