#include "fix_ani_mm.h"

#include <algorithm>
#include <utility>

#include "atom.h"
#include "atom_masks.h"
#include "checks/chemistry.h"
#include "checks/masses.h"
#include "comm.h"
#include "force.h"
#include "group.h"
#include "host/atom_masses.h"
#include "host/queries.h"
#include "memory.h"
#include "model/type_elements.h"
#include "modify.h"
#include "region/other_commands.h"
#include "update.h"

using namespace ani::glue;
using namespace ani::region;
using ani::Allowance;

namespace LAMMPS_NS {

FixANIMM::FixANIMM(LAMMPS* lmp, int count, char** arguments)
    : Fix(lmp, count, arguments),
      reporter_(lmp, "Fix ani/mm"),
      model_(make_native_model(lmp)),
      engines_(lmp, reporter_, *model_),
      coupling_(lmp),
      status_check_(lmp, reporter_, *model_),
      restart_had_masses_(restart_has_masses(*lmp)) {
  scalar_flag = vector_flag = global_freq = extscalar = extvector = 1;
  size_vector = 3;
  energy_global_flag = energy_peratom_flag = virial_global_flag = virial_peratom_flag = 1;
  thermo_energy = thermo_virial = 1;
  centroidstressflag = CENTROID_NOTAVAIL;

  const ani::Keyword spread{"spread", [&](const ani::Words& values) {
                              peratom_freq = spread_interval_ = ani::to_integer(values[0]).value_or(0);
                              if (peratom_freq < 1) throw ani::Error("the number of steps between spreads");
                              peratom_flag = 1;
                              size_peratom_cols = 2;
                            }};
  reporter_.stop_on_error([&] {
    if (count < 4) throw ani::Error("name a model: fix ID GROUP ani/mm MODEL [keyword value ...]");
    model_->configure({arguments + 4, arguments + count},
                      {elements_keyword(given_elements_, atom->ntypes), coupling_.keyword(), spread});
    require_usable_group(lmp, igroup);
    model_->load(arguments[3]);
  });
  model_->announce(reporter_, "fix ani/mm", std::string("group ") + group->names[igroup]);
}

FixANIMM::~FixANIMM() { memory->destroy(array_atom); }

int FixANIMM::setmask() { return FixConst::PRE_REVERSE | FixConst::MIN_PRE_REVERSE; }

// A run is set up

// The region is gathered at its first evaluation, when the neighbor settings are final too. Until then a
// KOKKOS run must bring all of the atoms' arrays to the host.
void FixANIMM::init() {
  if (restart_had_masses_ && atom->rmass_flag == 0) reporter_.stop(lost_masses);
  embedding_.reset();
  if (peratom_flag != 0)
    peratom_freq = spread_interval_;  // so that a dump between those steps is refused at once
  datamask_read = ALL_MASK;
  datamask_modify = F_MASK;
  if (run_is_coming(*lmp)) engines_.begin_run();
}

void FixANIMM::setup_pre_reverse(int eflag, int vflag) {
  engines_.mark_set_up();
  pre_reverse(eflag, vflag);
}

void FixANIMM::prepare() {
  if (embedding_) return;
  const TypeElements types = find_type_elements(lmp, groupbit, given_elements_);
  embedding_ = std::make_unique<Embedding>(lmp, reporter_, igroup, types.symbols, model_->facts());
  ani::Words symbols(types.symbols.size(), "NULL");
  for (int site = 0; site < embedding_->region().size; ++site) {
    const int index = embedding_->region().sites[site].type - 1;
    symbols[index] = types.symbols[index];
  }
  map_ = ElementMap(symbols, model_->facts().elements);
  check_input();

  const std::string text =
      "ML-ANI region " + std::string(id) + " is " + embedding_->description() + "\n  " + types.description() +
      describe_constraints(lmp, embedding_->region(), embedding_->bonded_terms().switched_off(),
                           group->names[igroup]);
  if (std::exchange(logged_, text) != text) reporter_.log(text);

  atoms_seen_ = atom->natoms;
  timestep_seen_ = 0;
  coefficients_vary_ = !modify->get_fix_by_style("^adapt").empty();
  energy_is_probed_ = !modify->get_fix_by_style("^numdiff").empty();
  datamask_read = X_MASK | F_MASK | Q_MASK | TAG_MASK | TYPE_MASK | MASK_MASK | RMASS_MASK;
}

void FixANIMM::check_input() {
  const auto& region = embedding_->region();
  reporter_.refuse(find_unsupported_command(lmp, region));
  reporter_.refuse(find_cmap_term(lmp, region));
  reporter_.refuse(find_shared_atom(lmp, region, *this));
  refuse_unless(Allowance::overlay, find_perturbation(lmp));
  refuse_unless(Allowance::elements, contradicting_label({lmp, map_, groupbit}));
  refuse_unless(Allowance::elements,
                contradicting_masses(type_masses(*atom), map_.symbols(), model_->facts().elements));
  refuse_unless(Allowance::charge, embedding_->ion_or_radical());
}

void FixANIMM::refuse_unless(Allowance use, const std::string& fault) const {
  if (!model_->options().allows(use)) reporter_.refuse(or_allow(use, fault));
}

// A step. It visits only the region's atoms, and makes two collective calls.

void FixANIMM::pre_reverse(int eflag, int vflag) {
  ev_init(eflag, vflag);
  reporter_.stop_on_error([&] {
    prepare();
    follow_changes();
    lambda_ = coupling_.value();
    Tally& tally = evaluate(eflag_atom != 0 || vflag_atom != 0);
    if (lambda_ < 1) embedding_->bonded_terms().require_whole_bonds(embedding_->frame());
    add_results(tally);
    if (peratom_flag != 0) update_spreads();
  });
  tolerance_.update(lmp, *this);
}

void FixANIMM::follow_changes() {
  if (coefficients_vary_) embedding_->bonded_terms().copy_coefficients();
  if (update->whichflag == 1 && update->nsteps > 0 &&
      std::exchange(timestep_seen_, update->dt) != update->dt) {
    refuse_unless(Allowance::timestep, too_long_timestep({lmp, map_, groupbit}));
  }
  if (std::exchange(atoms_seen_, atom->natoms) == atom->natoms) return;
  if (group->count(igroup) <= embedding_->region().size) return;
  throw ani::Error("new atoms have joined group " + std::string(group->names[igroup]) +
                   ", and a region is fixed during a run. Add them to another group");
}

ani::Request FixANIMM::request() const {
  ani::Request request;
  request.virial = vflag_global != 0;
  request.member_count = model_->facts().member_count;
  request.scale = kcal_in_units(*lmp);
  return request;
}

Tally& FixANIMM::evaluate(bool per_atom) {
  Tally& tally = embedding_->evaluate(engines_.current(), request(), per_atom);
  // Each frame of a rerun is a set-up.
  const bool may_overlap = update->whichflag == 0 || (update->whichflag == 1 && update->setupflag != 0);
  status_check_.check(embedding_->status(), may_overlap, [&] { return embedding_->status_sites(); });
  model_energy_ = tally.model_energy();
  removed_energy_ = tally.removed_energy();
  return tally;
}

void FixANIMM::add_results(Tally& tally) {
  // LAMMPS sums the ranks' virials.
  if (vflag_global != 0 && comm->me == 0) Tally::add(virial, lambda_, tally.virial(), 6);
  const std::vector<int>& local = embedding_->frame().local;
  for (int site = 0; site < static_cast<int>(local.size()); ++site) {
    const int i = local[site];
    if (i < 0) continue;
    Tally::add(atom->f[i], lambda_, tally.force(site), 3);
    if (eflag_atom != 0) eatom[i] += lambda_ * tally.atom_energy(site);
    if (vflag_atom != 0) Tally::add(vatom[i], lambda_, tally.atom_virial(site), 6);
  }
}

void FixANIMM::update_spreads() {
  const bool is_due = per_atom_values_are_due(*lmp, spread_interval_);
  peratom_freq = is_due ? 1 : spread_interval_;
  if (!is_due) return;
  if (spread_rows_ < atom->nmax) memory->grow(array_atom, spread_rows_ = atom->nmax, 2, "ani/mm:spreads");
  for (int i = 0; i < atom->nlocal; ++i) std::fill_n(array_atom[i], 2, 0);
  const std::vector<int>& local = embedding_->frame().local;
  const auto spreads = embedding_->spreads(engines_.current(), request());
  for (std::size_t site = 0; site < local.size(); ++site) {
    if (local[site] >= 0) std::copy_n(spreads[site].begin(), 2, array_atom[local[site]]);
  }
}

// Other commands ask for things

double FixANIMM::compute_scalar() {
  const double slope = compute_vector(2);
  return lambda_ * slope;
}

double FixANIMM::compute_vector(int index) {
  // fix numdiff moves atoms and asks for the energy, with no call of pre_reverse().
  const bool may_be_stale = energy_is_probed_ && embedding_ && update->whichflag != 0;
  if (may_be_stale) reporter_.stop_on_error([&] { evaluate(false); });
  return std::array{model_energy_, removed_energy_, model_energy_ - removed_energy_}[index];
}

double FixANIMM::memory_usage() {
  return static_cast<double>(engines_.memory_bytes() + 2 * sizeof(double) * spread_rows_);
}

ModelParts FixANIMM::model_parts() {
  reporter_.stop_on_error([&] {
    prepare();
    lambda_ = coupling_.value();
  });
  return {*model_, engines_, map_, groupbit, lambda_};
}

double FixANIMM::self_energy() {
  const double scale = model_parts().scale * thermo_energy * kcal_in_units(*lmp);
  return scale * embedding_->self_energy(engines_.current(), model_->facts());
}

}  // namespace LAMMPS_NS
