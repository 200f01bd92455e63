// Pieces of messages.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace ani::glue {

using Words = std::vector<std::string>;

inline std::string join(const Words& words, const std::string& separator = " ") {
  std::string text;
  for (const std::string& word : words) text += (&word == words.data() ? "" : separator) + word;
  return text;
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

}  // namespace ani::glue
