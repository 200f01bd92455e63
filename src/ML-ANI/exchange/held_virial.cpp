#include "exchange/held_virial.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "ani/error.h"
#include "atom.h"
#include "comm.h"
#include "compute.h"
#include "modify.h"
#include "output.h"
#include "update.h"

namespace ani::glue {

void HeldVirial::begin_run(int interval, const std::string& models) {
  interval_ = interval;
  if (std::exchange(models_, models) != models) drop();
}

bool HeldVirial::is_current() const {
  const std::int64_t now = lmp_->update->ntimestep;
  return step_ >= now - now % interval_ && step_ <= now && atom_count_ == lmp_->atom->natoms;
}

// A run that ends, or writes a restart file, may go on in another.
bool HeldVirial::will_be_read() const {
  const std::int64_t now = lmp_->update->ntimestep;
  const auto is_soon = [&](std::int64_t step) { return step > now && step < now + interval_; };
  const LAMMPS_NS::Output& output = *lmp_->output;
  if (is_soon(lmp_->update->laststep) || (output.restart_flag != 0 && output.next_restart < now + interval_))
    return true;
  const LAMMPS_NS::Modify& modify = *lmp_->modify;
  return std::any_of(modify.compute, modify.compute + modify.ncompute,
                     [&](const LAMMPS_NS::Compute* compute) {
                       return compute->pressflag != 0 &&
                              std::any_of(compute->tlist, compute->tlist + compute->ntime, is_soon);
                     });
}

void HeldVirial::hold(const Virial& difference) {
  difference_ = difference;
  MPI_Allreduce(MPI_IN_PLACE, difference_.data(), 6, MPI_DOUBLE, MPI_SUM, lmp_->world);
  step_ = lmp_->update->ntimestep;
  atom_count_ = lmp_->atom->natoms;
}

// LAMMPS sums the ranks' virials.
void HeldVirial::add_to(Virial& virial) const {
  for (int c = 0; lmp_->comm->me == 0 && c < 6; ++c) virial[c] += difference_[c];
}

Words HeldVirial::to_words() const {
  if (step_ < 0) return {};
  Words numbers{std::to_string(step_), std::to_string(atom_count_)};
  for (const double component : difference_) numbers.push_back(number_text(component, 17));
  return {models_, join(numbers)};
}

void HeldVirial::read(const Words& words) {
  drop();
  if (words.empty()) return;
  models_ = words.front();
  std::istringstream numbers(words.back());
  numbers >> step_ >> atom_count_;
  for (double& component : difference_) numbers >> component;
  if (!numbers) throw Error("the virial in the restart file is damaged. Use another restart file");
}

}  // namespace ani::glue
