// The arguments of fix ani/species. Failures throw ani::Error.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ani::species {

// A window is `repeat` samples, `every` steps apart, and ends on a multiple of `period`.
struct Schedule {
  int every = 1, repeat = 1, period = 1;

  // Which sample of its window this step is, counted from 0.
  std::optional<int> place(std::int64_t step) const;
};

// By atomic numbers, the lower first. In LAMMPS's units.
using GivenCutoffs = std::map<std::pair<int, int>, double>;

struct Settings {
  Schedule schedule;
  std::vector<std::string> files;  // for the species, then perhaps for the reactions
  GivenCutoffs cutoffs;
  std::optional<std::vector<std::string>> elements;  // [type - 1]

  // Samples can be averaged together only if this is the same for all.
  std::string sampling() const;
};

// From the words that follow the style's name.
Settings read_settings(std::vector<std::string> words, int type_count, double angstrom);

}  // namespace ani::species
