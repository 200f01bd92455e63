// The keywords of pair_style. Failures throw ani::Error.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ani/error.h"
#include "ani/factory.h"
#include "ani_text.h"

namespace ani::glue {

// A keyword with one value. Reading a bad value throws what was expected instead.
struct Keyword {
  std::string name;
  std::function<void(const std::string& value)> read;
};

void read_keywords(const Words& words, const std::vector<Keyword>& keywords);

template <class T>
Keyword choice_keyword(const std::string& name, T& target, std::vector<std::pair<std::string, T>> choices) {
  return {name, [&target, choices = std::move(choices)](const std::string& value) {
            Words names;
            for (const auto& [word, meaning] : choices) {
              if (word == value) return void(target = meaning);
              names.push_back(word);
            }
            throw Error("one of " + join(names, ", "));
          }};
}

std::optional<int> to_integer(const std::string& word);

inline std::string precision_name(Precision precision) {
  return precision == Precision::float32 ? "single" : "double";
}

// A model that the pair_style line itself names, as lammps-ani's does.
struct ModelOnLine {
  std::string name;
  double cutoff = 0;
};

// What all the styles take.
struct CommonOptions {
  Device device = Device::automatic;
  std::optional<Precision> precision;  // none is automatic
  std::optional<ModelOnLine> model;

  std::vector<Keyword> keywords();
};

enum class EngineName { tuned, portable, reference };

struct AniOptions {
  CommonOptions common;
  EngineName engine = EngineName::tuned;
  EnergyReference reference = EnergyReference::total;
  std::optional<int> ensemble;  // none is all
  std::optional<int> member;    // counted from 1
};

AniOptions read_ani_options(const Words& words);

}  // namespace ani::glue
