#include "species/settings.h"

#include <algorithm>

#include "ani/error.h"
#include "ani/periodic_table.h"
#include "ani/setup/keywords.h"
#include "model/type_elements.h"
#include "platform.h"
#include "utils.h"

namespace ani::species {
namespace {

constexpr double longest_cutoff = 10;  // angstrom

int read_count(const std::string& name, const std::string& word) {
  const std::optional<int> count = to_integer(word);
  if (!count || *count < 1) throw Error(name + " must be a whole number of 1 or more, not '" + word + "'");
  return *count;
}

Schedule read_schedule(const Words& words) {
  const Schedule schedule{read_count("Nevery", words[0]), read_count("Nrepeat", words[1]),
                          read_count("Nfreq", words[2])};
  if (schedule.period % schedule.every != 0 || schedule.repeat > schedule.period / schedule.every)
    throw Error("Nfreq must be a multiple of Nevery, and at least Nevery times Nrepeat, as in '10 10 100'");
  return schedule;
}

void read_cutoff(const Words& values, double angstrom, GivenCutoffs& cutoffs) {
  const auto pair = std::minmax({atomic_number(values[0]), atomic_number(values[1])});
  const double cutoff = LAMMPS_NS::utils::is_double(values[2]) ? std::atof(values[2].c_str()) : -1;
  if (pair.first == 0 || cutoff < 0 || cutoff > longest_cutoff * angstrom)
    throw Error("two element symbols and a distance from 0 to " + number_text(longest_cutoff * angstrom) +
                ", as in 'cutoff C H " + number_text(1.4 * angstrom) + "'");
  cutoffs[pair] = cutoff;
}

}  // namespace

std::optional<int> Schedule::place(std::int64_t step) const {
  const auto to_go = static_cast<int>((period - step % period) % period);
  if (to_go % every != 0 || to_go / every >= repeat) return {};
  return repeat - 1 - to_go / every;
}

std::string Settings::sampling() const {
  Words words{std::to_string(schedule.every), std::to_string(schedule.repeat),
              std::to_string(schedule.period)};
  for (const auto& [pair, cutoff] : cutoffs)
    words.insert(words.end(), {element_symbol(pair.first), element_symbol(pair.second), number_text(cutoff)});
  return join(words);
}

Settings read_settings(Words words, int type_count, double angstrom) {
  if (words.size() < 4 || words[3] == "reactions" || words[3] == "cutoff" || words[3] == "elements")
    throw Error("three numbers and a file come first, as in 'fix ID all ani/species 20 10 200 species.txt'");
  Settings settings{read_schedule(words), {words[3]}, {}, {}};
  words.erase(words.begin(), words.begin() + 4);
  read_keywords(words,
                {{"reactions",
                  [&](const Words& name) {
                    settings.files = {settings.files[0], name[0]};
                  }},
                 {"cutoff", [&](const Words& values) { read_cutoff(values, angstrom, settings.cutoffs); }, 3},
                 glue::elements_keyword(settings.elements, type_count)});
  for (const std::string& file : settings.files)
    if (LAMMPS_NS::platform::has_compress_extension(file))
      throw Error("a restarted run could not continue the compressed file " + file +
                  ". Name a plain text file");
  return settings;
}

}  // namespace ani::species
