#include "ani_check.h"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "checks/comparisons.h"
#include "comm.h"
#include "domain.h"
#include "error.h"
#include "model/model_user.h"

using namespace ani;
using namespace ani::glue;

namespace LAMMPS_NS {
namespace {

double default_tolerance(const Comparison& comparison, Precision precision) {
  if (precision == Precision::float32) return 5e-4;
  return comparison.uses_differences ? 1e-5 : 1e-8;
}

// Each rank has checked its own engine, which may be on another device.
void keep_worst_rank(LAMMPS* lmp, Comparison& comparison) {
  struct {
    double error;
    int atom;
  } mine{comparison.error, comparison.atom}, worst{};
  MPI_Allreduce(&mine, &worst, 1, MPI_DOUBLE_INT, MPI_MAXLOC, lmp->world);
  comparison.error = worst.error;
  comparison.atom = worst.atom;
}

std::string table_row(const std::string& name, const std::string& error, const std::string& allowed,
                      const std::string& atom, const std::string& verdict) {
  char row[160];
  std::snprintf(row, sizeof row, "  %-34s %9s %9s %10s  %s\n", name.c_str(), error.c_str(), allowed.c_str(),
                atom.c_str(), verdict.c_str());
  return row;
}

// Prints the table, and throws ani::Error if a check fails.
void check_engine(LAMMPS* lmp, const ModelParts& style, Engine& active, Precision precision,
                  std::optional<double> tolerance) {
  const ModelFacts& model = style.model.facts();
  std::unique_ptr<Engine> reference;
  on_all_ranks(lmp, [&] { reference = style.model.make_reference_engine(style.engines.reference()); });

  const CheckPlan plan{active,     *reference,         style.map.element_of_type(), model.network_cutoff,
                       model.hops, model.member_count, model.dispersion_cutoff};
  const Sample sample = take_sample(lmp, style.map, plan.batch_centres(), plan.reach());
  if (sample.centre_count == 0) throw ani::Error("the model has no atoms to check. Create them first");
  std::vector<Comparison> comparisons;
  on_all_ranks(lmp, [&] { comparisons = compare_engines(plan, sample); });

  std::string table = "ani/check of " + model.name + " on engine " + active.description() + ", " +
                      precision_name(precision) + " precision, " + std::to_string(sample.centre_count) +
                      " of " + std::to_string(sample.population) + " atoms\n" +
                      table_row("check", "error", "allowed", "at atom", "result");
  Words failures;
  bool passes_by_default = true;
  for (Comparison& comparison : comparisons) {
    keep_worst_rank(lmp, comparison);
    const double allowed = tolerance.value_or(default_tolerance(comparison, precision));
    const bool passed = comparison.error <= allowed;
    const std::string id = std::to_string(sample.atoms[comparison.atom].id);
    table += table_row(comparison.name, number_text(comparison.error, 2), number_text(allowed, 2),
                       comparison.error > 0 ? id : "-", passed ? "ok" : "FAILED");
    if (!passed) failures.push_back(comparison.name + ", at atom " + id);
    passes_by_default &= comparison.error <= default_tolerance(comparison, precision);
  }
  if (lmp->comm->me == 0) utils::logmesg(lmp, table);
  if (failures.empty()) return;
  const char* advice = passes_by_default
                           ? "The errors are normal for this precision: raise 'tolerance', or leave it out"
                           : "Look for overlapping atoms there. Otherwise use 'precision double' or another "
                             "device or engine, and report this table with your hardware";
  throw ani::Error("failed: " + join(failures, "; ") + ". " + advice);
}

// Each of a GPU's paths is checked in place of the engine that chooses among them.
void check_style(LAMMPS* lmp, const ModelParts& style, std::optional<double> tolerance) {
  const Precision precision = style.model.options().precision.value_or(Precision::float32);
  Engine& active = style.engines.in(precision);
  if (precision == Precision::float64 || sum_over_ranks(lmp, style.engines.has_paths()) == 0) {
    return check_engine(lmp, style, active, precision, tolerance);
  }
  for (const cuda::Path path : cuda::paths) {
    std::unique_ptr<Engine> engine;
    std::string unsuited;
    on_all_ranks(lmp, [&] {
      try {
        engine = style.engines.make_on(path);
      } catch (const cuda::PathUnsuited& reason) {
        unsuited = reason.what();
      }
    });
    unsuited = first_message(lmp, unsuited);
    if (unsuited.empty()) {
      check_engine(lmp, style, *engine, precision, tolerance);
    } else if (lmp->comm->me == 0) {
      utils::logmesg(lmp, "ani/check leaves out a path: " + unsuited + "\n");
    }
  }
}

}  // namespace

void ANICheck::command(int count, char** arguments) {
  try {
    std::optional<double> tolerance;
    if (count == 2 && std::string(arguments[0]) == "tolerance") {
      tolerance = utils::numeric(FLERR, arguments[1], false, lmp);
      if (*tolerance < 0) throw ani::Error("the tolerance must not be negative");
    } else if (count != 0) {
      throw ani::Error("cannot read '" + join({arguments, arguments + count}) +
                       "'. Write: ani/check [tolerance T]");
    }
    const std::vector<ModelUser*> styles = pair_model_users(lmp);
    if (domain->box_exist == 0 || styles.empty()) {
      throw ani::Error(
          "there is nothing to check. Give it after the atoms, pair_style ani and pair_coeff. To check the "
          "engine of fix ani/mm, give those in an input of their own");
    }
    for (ModelUser* style : styles) check_style(lmp, style->model_parts(), tolerance);
  } catch (const ani::Error& failure) {
    error->all(FLERR, std::string("ani/check: ") + failure.what());
  }
  if (comm->me == 0) utils::logmesg(lmp, "ani/check passed\n");
}

}  // namespace LAMMPS_NS
