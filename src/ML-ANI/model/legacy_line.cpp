#include "model/legacy_line.h"

#include <algorithm>
#include <cstdlib>

#include "ani/error.h"

namespace ani::glue {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(cause +
              ". A line that starts with a number is read as lammps-ani's: CUTOFF MODEL cpu|cuda "
              "[MEMBERS [cuaev|pyaev [full|half [single|double]]]]");
}

// Whether the word at this place is the second choice. The first is the default.
bool chooses_second(const Words& words, std::size_t place, const std::string& first,
                    const std::string& second) {
  if (place >= words.size() || words[place] == first) return false;
  if (words[place] != second) refuse("'" + words[place] + "' must be " + first + " or " + second);
  return true;
}

}  // namespace

bool is_legacy_line(const Words& words) {
  if (words.empty()) return false;
  char* end = nullptr;
  std::strtod(words[0].c_str(), &end);
  return end != words[0].c_str() && *end == '\0';
}

LegacyLine read_legacy_line(const Words& line_and_keywords) {
  const auto first_keyword = std::find_if(
      line_and_keywords.begin(), line_and_keywords.end(),
      [](const std::string& word) { return word == "allow" || word == "reference" || word == "mts"; });
  const Words words(line_and_keywords.begin(), first_keyword);
  if (words.size() < 3) refuse("the model or the device is missing");
  if (words.size() > 7) refuse("'" + words[7] + "' is one word too many");
  LegacyLine line{words[1], std::strtod(words[0].c_str(), nullptr), {}};
  line.keywords = {"device", chooses_second(words, 2, "cpu", "cuda") ? "cuda" : "cpu"};

  const std::optional<int> members = words.size() > 3 ? to_integer(words[3]) : -1;
  if (!members || *members < -1 || *members == 0) {
    refuse("'" + words[3] + "' must be a count of members, or -1 for all");
  }
  if (*members != -1) line.keywords.insert(line.keywords.end(), {"ensemble", words[3]});

  // These two chose among implementations that give the same result.
  chooses_second(words, 4, "cuaev", "pyaev");
  chooses_second(words, 5, "full", "half");

  // Its inputs minimise in single precision too, so that becomes automatic.
  if (chooses_second(words, 6, "single", "double")) {
    line.keywords.insert(line.keywords.end(), {"precision", "double"});
  }
  line.keywords.insert(line.keywords.end(), first_keyword, line_and_keywords.end());
  return line;
}

}  // namespace ani::glue
