#include "fix_ani_species.h"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <utility>

#include "ani/error.h"
#include "atom.h"
#include "atom_masks.h"
#include "comm.h"
#include "force.h"
#include "species/elements.h"
#include "update.h"

using namespace ani::species;

namespace LAMMPS_NS {
namespace {

constexpr int restart_version = 1;

}  // namespace

FixANISpecies::FixANISpecies(LAMMPS* lmp, int count, char** arguments)
    : Fix(lmp, count, arguments), reporter_(lmp, "Fix ani/species") {
  reporter_.stop_on_error([&] {
    if (!atom->tag_enable)
      throw ani::Error("molecules are named by their atoms' IDs. Remove 'atom_modify id no'");
    settings_ = read_settings({arguments + 3, arguments + count}, atom->ntypes, force->angstrom);
    report_ = std::make_unique<Report>(lmp, settings_);
  });
  nevery = settings_.schedule.every;
  dynamic_group_allow = 1;
  datamask_read = X_MASK | TAG_MASK | TYPE_MASK | MASK_MASK;
  datamask_modify = EMPTY_MASK;

  // The outputs hold the last window's values, so they can be read on any step.
  vector_flag = peratom_flag = global_freq = peratom_freq = 1;
  size_vector = static_cast<int>(totals_.size());
  size_peratom_cols = extvector = 0;

  restart_global = restart_peratom = create_attribute = 1;
  maxexchange = 1 + Track::packed_size(Track::most_contacts);
  grow_arrays(atom->nmax);
  atom->add_callback(Atom::GROW);
  atom->add_callback(Atom::RESTART);
}

FixANISpecies::~FixANISpecies() {
  atom->delete_callback(id, Atom::GROW);
  atom->delete_callback(id, Atom::RESTART);
}

void FixANISpecies::choose_rules() {
  const auto elements = choose_elements(lmp, groupbit, settings_.elements);
  rules_ = BondRules(elements.symbols, settings_.cutoffs, force->angstrom);
  const std::string text =
      "Fix ani/species\n  elements: " + elements.description() + "\n  cutoffs:  " + rules_.description();
  if (std::exchange(logged_rules_, text) != text) reporter_.log(text);
}

void FixANISpecies::setup(int) {
  reporter_.stop_on_error([&] {
    prepare();
    if (!std::exchange(started_, true))
      for (const std::string& note : report_->start()) reporter_.log("Fix ani/species " + note);
    sample();
  });
}

void FixANISpecies::min_setup(int) {
  reporter_.stop_on_error([&] { prepare(); });
}

void FixANISpecies::prepare() {
  choose_rules();
  if (update->ntimestep < last_sample_) {
    window_.samples = 0;
    last_sample_ = -1;
  }
  // The outputs come from this frame until a window has ended, and again if a window of one frame is
  // repeated.
  const bool repeated = settings_.schedule.repeat == 1 && update->ntimestep == last_sample_;
  if (window_.samples > 0 || (has_recorded_ && !repeated)) return;
  window_.sample(lmp, groupbit, rules_);
  close_window(Use::preview);
}

void FixANISpecies::end_of_step() {
  reporter_.stop_on_error([&] { sample(); });
}

void FixANISpecies::sample() {
  const Schedule& schedule = settings_.schedule;
  const bigint step = update->ntimestep;
  const std::optional<int> place = schedule.place(step);
  if (!place || step == last_sample_) return;

  // A window with a gap, as minimize or reset_timestep leaves, is given up.
  if (*place == 0 || step != last_sample_ + schedule.every) window_.samples = 0;
  if (*place != window_.samples) return;
  window_.sample(lmp, groupbit, rules_);
  last_sample_ = step;
  if (window_.samples == schedule.repeat) close_window(Use::record);
}

void FixANISpecies::close_window(Use use) {
  std::vector<Part> atoms;
  for (int i = 0; i < atom->nlocal; ++i)
    if (const Track& track = window_.tracks[i]; track.element != 0)
      atoms.push_back({track.key, track.origin, track.element, 1, atom->tag[i]});
  const Molecules molecules = find_molecules(world, window_.keys, std::move(atoms), window_.bonds(lmp));
  window_.samples = 0;

  auto molecule = molecules.of_atom.begin();
  for (int i = 0; i < atom->nlocal; ++i) {
    Track& track = window_.tracks[i];
    track.contacts.clear();
    molecule_ids_[i] = 0;
    if (track.element == 0) continue;
    molecule_ids_[i] = static_cast<double>(molecule->id);
    if (use == Use::record) track.origin = {molecule->key, molecule->atoms};
    ++molecule;
  }

  const SpeciesCounts species = count_species(lmp, molecules);
  totals_ = {count_molecules(species), static_cast<std::int64_t>(species.size())};
  if (use == Use::preview) return;
  report_->write(update->ntimestep, species, molecules);
  has_recorded_ = true;
}

double FixANISpecies::memory_usage() {
  std::size_t bytes = molecule_ids_.capacity() * sizeof(double) + window_.tracks.capacity() * sizeof(Track);
  for (const Track& track : window_.tracks) bytes += track.contacts.capacity() * sizeof(Contact);
  return static_cast<double>(bytes);
}

void FixANISpecies::grow_arrays(int atoms) {
  window_.tracks.resize(atoms);
  molecule_ids_.resize(atoms);
  vector_atom = molecule_ids_.data();
}

void FixANISpecies::set_arrays(int atom) {
  window_.tracks[atom] = {};
  molecule_ids_[atom] = 0;
}

void FixANISpecies::copy_arrays(int from, int to, int) {
  window_.tracks[to] = window_.tracks[from];
  molecule_ids_[to] = molecule_ids_[from];
}

int FixANISpecies::pack_exchange(int atom, double* values) {
  values[0] = molecule_ids_[atom];
  return 1 + window_.tracks[atom].pack(values + 1);
}

int FixANISpecies::unpack_exchange(int atom, double* values) {
  molecule_ids_[atom] = values[0];
  return 1 + window_.tracks[atom].unpack(values + 1);
}

void FixANISpecies::write_restart(FILE* file) {
  if (comm->me != 0) return;
  std::ostringstream state;
  state << restart_version << ' ' << std::quoted(settings_.sampling()) << ' ' << window_.keys << ' '
        << window_.samples << ' ' << last_sample_ << ' ' << has_recorded_ << ' ' << totals_[0] << ' '
        << totals_[1];
  report_->save(state);
  const std::string text = state.str();
  const int bytes = static_cast<int>(text.size()) + 1;
  std::fwrite(&bytes, sizeof bytes, 1, file);
  std::fwrite(text.c_str(), 1, bytes, file);
}

void FixANISpecies::restart(char* text) {
  reporter_.stop_on_error([&] {
    std::istringstream state(text);
    int version = 0;
    std::string sampling;
    state >> version >> std::quoted(sampling) >> window_.keys >> window_.samples >> last_sample_ >>
        has_recorded_ >> totals_[0] >> totals_[1];
    if (version != restart_version || !state)
      throw ani::Error("the restart file is damaged, or a later ML-ANI wrote it");
    if (sampling != settings_.sampling()) window_.samples = 0;
    report_->resume(state);
  });
}

// In a restart file, each fix's values for an atom start with their number.
int FixANISpecies::size_restart(int atom) { return 2 + window_.tracks[atom].packed_size(); }

int FixANISpecies::maxsize_restart() {
  int most = 2 + Track::packed_size(0);
  for (int i = 0; i < atom->nlocal; ++i) most = std::max(most, size_restart(i));
  return static_cast<int>(over_ranks(world, MPI_MAX, most));
}

int FixANISpecies::pack_restart(int atom, double* values) {
  values[0] = 1 + pack_exchange(atom, values + 1);
  return static_cast<int>(values[0]);
}

void FixANISpecies::unpack_restart(int i, int earlier_fixes) {
  double* values = atom->extra[i];
  for (int fix = 0; fix < earlier_fixes; ++fix) values += static_cast<int>(values[0]);
  unpack_exchange(i, values + 1);
}

}  // namespace LAMMPS_NS
