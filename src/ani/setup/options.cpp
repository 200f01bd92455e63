#include "ani/setup/options.h"

namespace ani {
namespace {

// In the order of the enumeration.
Choices<Allowance> allowances() {
  return {{"overlay", Allowance::overlay},    {"exclusion", Allowance::exclusion},
          {"elements", Allowance::elements},  {"charge", Allowance::charge},
          {"timestep", Allowance::timestep},  {"overlap", Allowance::overlap},
          {"uncoupled", Allowance::uncoupled}};
}

Choices<std::optional<cuda::Path>> paths() {
  Choices<std::optional<cuda::Path>> choices{{"auto", std::nullopt}};
  for (const cuda::Path path : cuda::paths) choices.emplace_back(cuda::name_of(path), path);
  return choices;
}

int member_number(const std::string& value, const std::string& expected) {
  const std::optional<int> number = to_integer(value);
  if (!number || *number < 1) throw Error(expected);
  return *number;
}

Keywords native_keywords(Options& options) {
  return {{"ensemble",
           [&](const Words& values) {
             options.ensemble.reset();
             if (values[0] != "all")
               options.ensemble = member_number(values[0], "all, or a count of 1 or more");
           }},
          {"member",
           [&](const Words& values) {
             options.member = member_number(values[0], "a member's number, counted from 1");
           }},
          choice_keyword("engine", options.engine,
                         {{"tuned", EngineName::tuned},
                          {"portable", EngineName::portable},
                          {"reference", EngineName::reference}}),
          choice_keyword("path", options.path, paths())};
}

}  // namespace

Keywords common_keywords(Options& options) {
  return {choice_keyword("device", options.device,
                         {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}}),
          choice_keyword(
              "precision", options.precision,
              {{"auto", std::nullopt}, {"single", Precision::float32}, {"double", Precision::float64}}),
          choice_keyword("reference", options.reference,
                         {{"auto", std::nullopt},
                          {"total", EnergyReference::total},
                          {"isolated", EnergyReference::isolated}}),
          {"allow", [&](const Words& values) { options.allowed.insert(choose(values[0], allowances())); }}};
}

Options read_options(const Words& words, const Keywords& further, const std::string& advice) {
  Options options;
  Keywords keywords = common_keywords(options);
  for (const Keywords& more : {native_keywords(options), further}) {
    keywords.insert(keywords.end(), more.begin(), more.end());
  }
  read_keywords(words, keywords, advice);

  if (options.ensemble && options.member)
    throw Error("'ensemble' and 'member' contradict each other: give one");
  if (options.engine == EngineName::reference) {
    if (options.device == Device::cuda)
      throw Error("'engine reference' runs on the CPU only: remove it, or 'device cuda'");
    options.precision = Precision::float64;
  }
  if (options.path.value_or(cuda::Path::plain) != cuda::Path::plain &&
      (options.device == Device::cpu || options.precision == Precision::float64 ||
       options.engine != EngineName::tuned)) {
    throw Error("'path " + cuda::name_of(*options.path) +
                "' is for the tuned engine on a GPU, in single precision: remove it, or the keyword that it "
                "contradicts");
  }
  return options;
}

std::string allowance_name(Allowance use) { return allowances()[static_cast<int>(use)].first; }

}  // namespace ani
