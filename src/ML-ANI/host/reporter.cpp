#include "host/reporter.h"

#include "ani/error.h"
#include "comm.h"
#include "error.h"
#include "update.h"

namespace ani::glue {

void Reporter::log(const std::string& text) const {
  if (lmp_->comm->me == 0) LAMMPS_NS::utils::logmesg(lmp_, text + "\n");
}

void Reporter::stop(const std::string& fault) const { lmp_->error->all(FLERR, subject_ + ": " + fault); }

void Reporter::stop_alone(const std::string& fault) const {
  lmp_->error->one(FLERR, subject_ + ": " + fault);
}

void Reporter::refuse(const std::string& fault) const {
  if (const std::string first = first_message(lmp_, fault); !first.empty()) stop(first);
}

void Reporter::refuse_in_step(const std::string& fault) const {
  if (lmp_->update->setupflag != 0) return refuse(fault);
  if (!fault.empty()) stop_alone(fault);
}

void Reporter::stop_on_error(const std::function<void()>& action) const {
  if (const std::string fault = failure_of(action); !fault.empty()) stop(fault);
}

void Reporter::warn_once(const std::string& text) const {
  const std::string first = first_message(lmp_, text);
  if (first.empty() || !warned_.insert(first).second) return;
  if (lmp_->comm->me == 0) lmp_->error->warning(FLERR, subject_ + ": " + first);
}

}  // namespace ani::glue
