#include "ani_options.h"

#include <algorithm>
#include <charconv>

namespace ani::glue {
namespace {

int member_number(const std::string& value, const std::string& expected) {
  const std::optional<int> number = to_integer(value);
  if (!number || *number < 1) throw Error(expected);
  return *number;
}

}  // namespace

std::optional<int> to_integer(const std::string& word) {
  int value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, failure] = std::from_chars(word.data(), end, value);
  if (failure != std::errc() || stop != end) return std::nullopt;
  return value;
}

void read_keywords(const Words& words, const std::vector<Keyword>& keywords) {
  for (std::size_t index = 0; index < words.size(); index += 2) {
    const std::string& name = words[index];
    const auto keyword = std::find_if(keywords.begin(), keywords.end(),
                                      [&](const Keyword& known) { return known.name == name; });
    if (keyword == keywords.end()) {
      Words names;
      for (const Keyword& known : keywords) names.push_back(known.name);
      throw Error("unknown keyword '" + name + "'. The keywords are " + join(names, ", ") +
                  "; the model belongs on the pair_coeff line");
    }
    if (index + 1 == words.size()) throw Error("keyword '" + name + "' needs a value after it");
    try {
      keyword->read(words[index + 1]);
    } catch (const Error& expected) {
      throw Error("'" + words[index + 1] + "' is no value for keyword '" + name + "'. Give " +
                  expected.what());
    }
  }
}

std::vector<Keyword> CommonOptions::keywords() {
  return {choice_keyword("device", device,
                         {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}}),
          choice_keyword(
              "precision", precision,
              {{"auto", std::nullopt}, {"single", Precision::float32}, {"double", Precision::float64}})};
}

AniOptions read_ani_options(const Words& words) {
  AniOptions options;
  std::vector<Keyword> keywords = options.common.keywords();
  keywords.push_back({"ensemble", [&](const std::string& value) {
                        options.ensemble.reset();
                        if (value != "all")
                          options.ensemble = member_number(value, "all, or a count of 1 or more");
                      }});
  keywords.push_back({"member", [&](const std::string& value) {
                        options.member = member_number(value, "a member's number, counted from 1");
                      }});
  keywords.push_back(
      choice_keyword("reference", options.reference,
                     {{"total", EnergyReference::total}, {"isolated", EnergyReference::isolated}}));
  keywords.push_back(choice_keyword("engine", options.engine,
                                    {{"tuned", EngineName::tuned},
                                     {"portable", EngineName::portable},
                                     {"reference", EngineName::reference}}));
  read_keywords(words, keywords);

  if (options.ensemble && options.member)
    throw Error("'ensemble' and 'member' contradict each other: give one");
  if (options.engine == EngineName::reference && options.common.device == Device::cuda) {
    throw Error("'engine reference' runs on the CPU only: remove it, or 'device cuda'");
  }
  return options;
}

}  // namespace ani::glue
