// Reading a command's keywords and their values. Failures throw ani::Error.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "ani/error.h"
#include "ani/words.h"

namespace ani {

struct Keyword {
  std::string name;
  std::function<void(const Words& values)> read;  // throws what it expected, if the values are bad
  int value_count = 1;
};
using Keywords = std::vector<Keyword>;

// `advice` ends the message for an unknown keyword.
void read_keywords(const Words& words, const Keywords& keywords, const std::string& advice = "");

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

template <class T>
T choose(const std::string& value, const Choices<T>& choices) {
  Words names;
  for (const auto& [word, meaning] : choices) {
    if (word == value) return meaning;
    names.push_back(word);
  }
  throw Error("one of " + join(names, ", "));
}

template <class T>
Keyword choice_keyword(const std::string& name, T& target, const Choices<T>& choices) {
  return {name, [&target, choices](const Words& values) { target = choose(values[0], choices); }};
}

}  // namespace ani
