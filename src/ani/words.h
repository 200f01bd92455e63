// The words of a command, and pieces of messages.
#pragma once

#include <charconv>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace ani {

using Words = std::vector<std::string>;

inline std::string join(const Words& words, const std::string& separator = " ") {
  std::string text;
  for (const std::string& word : words) text += (&word == words.data() ? "" : separator) + word;
  return text;
}

inline std::optional<int> to_integer(const std::string& word) {
  int value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, failure] = std::from_chars(word.data(), end, value);
  if (failure != std::errc() || stop != end) return std::nullopt;
  return value;
}

inline std::string number_text(double value, int digits = 6) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, value);
  return text;
}

// As it must be typed in an input script or a shell.
inline std::string as_argument(const std::string& word) {
  return word.find_first_of(" \t#$") == std::string::npos ? word : "\"" + word + "\"";
}

}  // namespace ani
