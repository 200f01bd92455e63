#include "species/report.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "ani/error.h"
#include "ani/words.h"
#include "host/ranks.h"
#include "lammps.h"
#include "species/reactions.h"

namespace ani::species {
namespace {

// Two lines, as fix reaxff/species lays them out.
std::string species_row(std::int64_t step, const SpeciesCounts& species) {
  const auto column = std::setw(11);
  std::ostringstream row;
  row << "#  Timestep    No_Moles    No_Specs";
  for (const auto& [formula, count] : species) row << ' ' << column << formula;
  row << '\n'
      << column << step << ' ' << column << count_molecules(species) << ' ' << column << species.size();
  for (const auto& [formula, count] : species) row << ' ' << column << count;
  return row.str() + '\n';
}

std::stringstream from_all_ranks(LAMMPS_NS::LAMMPS* lmp, const std::string& lines) {
  return std::stringstream(join(glue::gather_texts(lmp, lines), ""));
}

// Sorted, so that the order does not depend on the ranks.
std::string reaction_rows(LAMMPS_NS::LAMMPS* lmp, std::int64_t step, const Molecules& molecules) {
  std::string text;
  for (const std::string& equation : find_reactions(lmp->world, molecules)) text += equation + '\n';
  std::stringstream lines = from_all_ranks(lmp, text);
  std::vector<std::string> rows;
  while (std::getline(lines, text)) rows.push_back(std::to_string(step) + ' ' + text + '\n');
  std::sort(rows.begin(), rows.end());
  return join(rows, "");
}

}  // namespace

SpeciesCounts count_species(LAMMPS_NS::LAMMPS* lmp, const Molecules& molecules) {
  std::string text;
  for (const auto& [formula, count] : molecules.species())
    text += formula + ' ' + std::to_string(count) + '\n';
  std::stringstream lines = from_all_ranks(lmp, text);
  SpeciesCounts species;
  for (std::int64_t count; lines >> text >> count;) species[text] += count;
  return species;
}

std::int64_t count_molecules(const SpeciesCounts& species) {
  std::int64_t molecules = 0;
  for (const auto& [formula, count] : species) molecules += count;
  return molecules;
}

Report::Report(LAMMPS_NS::LAMMPS* lmp, const Settings& settings)
    : lmp_(lmp), wants_reactions_(settings.files.size() > 1) {
  glue::on_first_rank(lmp, [&] {
    for (const std::string& name : settings.files) files_.emplace_back(name);
    if (wants_reactions_ && files_[0].same_file(files_[1]))
      throw Error("the species and the reactions cannot share " + settings.files[0] + ". Name two files");
  });
}

void Report::save(std::ostream& state) const {
  for (const RecordFile& file : files_) file.save(state);
}

void Report::resume(std::istream& state) {
  glue::on_first_rank(lmp_, [&] {
    for (RecordFile& file : files_) file.resume(state);
  });
}

std::vector<std::string> Report::start() {
  std::vector<std::string> notes;
  glue::on_first_rank(lmp_, [&] {
    for (RecordFile& file : files_)
      if (const std::string note = file.start(); !note.empty()) notes.push_back(note);
  });
  return notes;
}

void Report::write(std::int64_t step, const SpeciesCounts& species, const Molecules& molecules) {
  const std::string reactions = wants_reactions_ ? reaction_rows(lmp_, step, molecules) : "";
  glue::on_first_rank(lmp_, [&] {
    files_[0].append(species_row(step, species));
    if (wants_reactions_) files_[1].append(reactions);
  });
}

}  // namespace ani::species
