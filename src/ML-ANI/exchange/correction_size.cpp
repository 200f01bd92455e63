#include "exchange/correction_size.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ani/words.h"
#include "lammps.h"
#include "update.h"

namespace ani::glue {

void CorrectionSize::add_sample(const std::vector<double>& full, const std::vector<double>& fast) {
  double forces = 0, corrections = 0, largest = 0;
  for (std::size_t index = 0; index < full.size(); ++index) {
    const double correction = std::abs(full[index] - fast[index]);
    forces += full[index] * full[index];
    corrections += correction * correction;
    largest = std::max(largest, correction);
  }
  const double components = sum_over_ranks(lmp_, static_cast<double>(full.size()));
  if (components == 0) return;
  corrections = sum_over_ranks(lmp_, corrections);
  MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, lmp_->world);

  ++run_.samples;
  run_.components += components;
  run_.force_squares += sum_over_ranks(lmp_, forces);
  run_.correction_squares += corrections;
  run_.largest = std::max(run_.largest, largest);
  if (const double size = std::sqrt(corrections / components); size > run_.worst) {
    run_.worst = size;
    run_.worst_step = lmp_->update->ntimestep;
  }
}

std::string CorrectionSize::take_report() {
  const auto run = std::exchange(run_, {});
  if (run.samples == 0) return "";
  const auto rms = [&](double squares) { return number_text(std::sqrt(squares / run.components), 3); };
  return "ML-ANI mts correction: " + rms(run.correction_squares) + " kcal/mol/A RMS, against forces of " +
         rms(run.force_squares) + ", from " + std::to_string(run.samples) +
         (run.samples == 1 ? " sample" : " samples") + "\n  at worst " + number_text(run.worst, 3) +
         " on step " + std::to_string(run.worst_step) + ", and " + number_text(run.largest, 3) +
         " on one atom";
}

}  // namespace ani::glue
