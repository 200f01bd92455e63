// How a style speaks to the user: its lines in the log, its warnings and its errors.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>

#include "host/ranks.h"

namespace ani::glue {

class Reporter {
 public:
  // `subject`, such as "Pair style ani", starts each warning and error.
  Reporter(LAMMPS* lmp, std::string subject) : lmp_(lmp), subject_(std::move(subject)) {}

  // The first rank's text is printed.
  void log(const std::string& text) const;

  // For a fault that all ranks have seen, or that only this one may have.
  [[noreturn]] void stop(const std::string& fault) const;
  [[noreturn]] void stop_alone(const std::string& fault) const;

  // Every rank must call the rest.

  // Stops if any rank has a fault. An empty one is none.
  void refuse(const std::string& fault) const;
  // The same within a step. A bad start gets one message from all ranks; later, agreeing on it would cost
  // every step a collective call.
  void refuse_in_step(const std::string& fault) const;
  // An action that throws ani::Error must do so on all ranks: see on_all_ranks().
  void stop_on_error(const std::function<void()>& action) const;

  // Only for what leaves the result right. An empty text is no warning.
  void warn_once(const std::string& text) const;

 private:
  LAMMPS* lmp_;
  std::string subject_;
  mutable std::set<std::string> warned_;
};

}  // namespace ani::glue
