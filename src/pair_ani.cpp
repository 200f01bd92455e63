#include "pair_ani.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string_view>
#include <utility>

#include "ani/reference/reference_engine.h"
#include "ani_legacy_line.h"
#include "ani_model_loader.h"
#include "atom.h"
#include "comm.h"
#include "error.h"
#include "modify.h"
#include "update.h"

using namespace ani::glue;

namespace LAMMPS_NS {

PairANI::PairANI(LAMMPS* lmp, std::string style_name) : PairANIBase(lmp, std::move(style_name)) {}

CommonOptions PairANI::read_options(const Words& words) {
  const std::optional<LegacyLine> legacy =
      is_legacy_line(words) ? std::optional(read_legacy_line(words)) : std::nullopt;
  const Words& keywords = legacy ? legacy->keywords : words;
  options_ = read_ani_options(keywords);
  keywords_ = keywords;
  if (legacy) options_.common.model = legacy->model;
  if (options_.engine == EngineName::reference) options_.common.precision = ani::Precision::float64;
  return options_.common;
}

std::string PairANI::find_model(const std::string& name) const { return find_ani_model(name); }

ModelFacts PairANI::load_model(const std::string& path) {
  const LoadedModel loaded = load_ani_model(lmp, path, options_);
  const ani::Model& model = *loaded.model;
  potential_.emplace(loaded.model, options_.reference);

  // A compute pair keeps the length that it first saw, so this never shrinks.
  nextra = model.member_count();
  member_energies_.resize(std::max<std::size_t>(member_energies_.size(), nextra));
  pvector = member_energies_.data();

  std::string details = nextra == 1 ? "member " + std::to_string(options_.member.value_or(1))
                                    : "members 1 to " + std::to_string(nextra);
  details += " of " + std::to_string(loaded.members_in_file);
  if (model.repulsion) details += ", with repulsion";
  if (options_.reference == ani::EnergyReference::isolated)
    details += ", energies relative to isolated atoms";
  return {model.name, loaded.checksum, model.citation, details, model.elements, model.cutoff(), 1, nextra};
}

ani::EngineChoice PairANI::create_engine(const ani::EngineOptions& options) {
  if (options_.engine == EngineName::portable) {
    throw ani::Error(
        "'engine portable' needs pair_style ani/kk, in a LAMMPS with KOKKOS that is started with '-k on'. "
        "Here, use 'engine tuned' or 'engine reference'");
  }
  if (options_.engine == EngineName::reference) return {create_reference_engine(), ""};
  return ani::make_engine(potential(), options);
}

std::unique_ptr<ani::Engine> PairANI::create_reference_engine() {
  return ani::make_reference_engine(potential());
}

void PairANI::report_model() {
  PairANIBase::report_model();
  if (options_.common.model && options_.common.model->name == model_choice().name) report_legacy_line();
  warn_once("TF32", [] {
    if (std::getenv("LAMMPS_ANI_ALLOW_TF32") == nullptr) return "";
    return "LAMMPS_ANI_ALLOW_TF32 is set, and is ignored: single precision is always at full accuracy";
  });
}

void PairANI::report_legacy_line() {
  log("  With lammps-ani's line, type k is the model's k-th element. The equivalent lines are:\n    "
      "pair_style ani " +
      join(keywords_) + "\n    " + pair_coeff_start(model_choice().path) + " " +
      as_arguments(element_map().symbols()));
  warn_once("cutoff", [&]() -> std::string {
    const double given = options_.common.model->cutoff;
    if (std::abs(given - model_facts().cutoff) < 1e-6) return "";
    return "the cutoff " + number_text(given) + " differs from the model's " +
           number_text(model_facts().cutoff) + ", which is used instead";
  });
}

void PairANI::init_style() {
  PairANIBase::init_style();
  wants_member_energies_ = !modify->get_compute_by_style("^pair$").empty();
  if (options_.reference == ani::EnergyReference::isolated) return;
  warn_once("exchange", [&]() -> std::string {
    for (const std::string style : {"gcmc", "widom"}) {
      if (modify->get_fix_by_style("^" + style).empty()) continue;
      return "fix " + style +
             " counts the self energy of each atom that it inserts, which makes its statistics wrong. "
             "Add 'reference isolated' to pair_style";
    }
    return "";
  });
}

void PairANI::add_extras(const ani::Request& request, const ani::Results& totals) {
  if (eflag_global != 0) {
    std::fill(member_energies_.begin(), member_energies_.end(), std::numeric_limits<double>::quiet_NaN());
    std::copy(totals.member_energies.begin(), totals.member_energies.end(), member_energies_.begin());
  }
  energy_std_.values = force_std_.values = std::nullopt;
  if (energy_std_.wanted != 0 || force_std_.wanted != 0) compute_spreads(request.scale);
}

void PairANI::compute_spreads(double scale) {
  ani::Request request;
  request.atom_energies = energy_std_.wanted != 0;
  request.forces = force_std_.wanted != 0;
  request.scale = scale;
  ani::Results results;
  if (request.atom_energies) results.atom_energies = atom_energies_.view(atom->nlocal + atom->nghost).data;
  if (request.forces) results.forces = forces_.view(atom->nlocal + atom->nghost);

  energy_std_.spread.start(atom->nlocal, atom_energies_.width());
  force_std_.spread.start(atom->nlocal, forces_.width());
  for (; request.first_member < model_facts().member_count; ++request.first_member) {
    evaluate(request, results);
    if (request.atom_energies) energy_std_.spread.add_member(atom_energies_, comm->nthreads);
    if (!request.forces) continue;
    sum_ghosts(forces_);  // a force must be whole before it is squared
    force_std_.spread.add_member(forces_, comm->nthreads);
  }
  if (request.atom_energies) energy_std_.values = energy_std_.spread.finish();
  if (request.forces) force_std_.values = force_std_.spread.finish();
}

void* PairANI::extract(const char* name, int& dimensions) {
  const std::string_view field = name;
  if (field != "energy_std_flag" && field != "force_std_flag") return PairANIBase::extract(name, dimensions);
  dimensions = 0;
  return field == "energy_std_flag" ? &energy_std_.wanted : &force_std_.wanted;
}

void* PairANI::extract_peratom(const char* name, int& columns) {
  const std::string field = name;
  if (field != "energy_std" && field != "force_std") {
    error->all(FLERR, "Pair style ani: fix pair cannot have '" + field +
                          "'. The fields are energy_std and force_std");
  }
  columns = 0;
  const std::optional<double*>& values = field == "energy_std" ? energy_std_.values : force_std_.values;
  // Outside a run the fix is only asking for the width.
  if (!values && update->whichflag != 0) {
    error->all(FLERR, "Pair style ani: " + field + " was not computed. Write '" + field + " 1' in fix pair");
  }
  return values.value_or(nullptr);
}

}  // namespace LAMMPS_NS
