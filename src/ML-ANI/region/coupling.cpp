#include "region/coupling.h"

#include <cstdlib>

#include "input.h"
#include "modify.h"
#include "update.h"
#include "utils.h"
#include "variable.h"

namespace ani::region {
namespace {

constexpr double rounding = 1e-12;  // of a ramp's end

bool is_share(double value) { return value >= -rounding && value <= 1 + rounding; }

}  // namespace

Keyword Coupling::keyword() {
  return {"lambda", [this](const Words& values) {
            const std::string& word = values[0];
            variable_ = word.rfind("v_", 0) == 0 ? word.substr(2) : "";
            if (!variable_.empty()) return;
            constant_ = LAMMPS_NS::utils::is_double(word) ? std::strtod(word.c_str(), nullptr) : -1;
            if (!is_share(constant_)) throw Error("a number from 0 to 1, or v_NAME");
          }};
}

double Coupling::value() const {
  if (variable_.empty()) return constant_;
  LAMMPS_NS::Variable& variables = *lmp_->input->variable;
  const int index = variables.find(variable_.c_str());
  if (index < 0 || variables.equalstyle(index) == 0) {
    throw Error("lambda needs an equal-style variable. Write 'variable " + variable_ + " equal ...'");
  }
  lmp_->modify->clearstep_compute();
  const double value = variables.compute_equal(index);
  lmp_->modify->addstep_compute(lmp_->update->ntimestep + 1);
  if (is_share(value)) return value;
  throw Error("lambda must lie between 0 and 1, and variable " + variable_ + " is " + number_text(value) +
              " on step " + std::to_string(lmp_->update->ntimestep));
}

}  // namespace ani::region
