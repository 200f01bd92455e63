// Small text files as people save them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ani::io {

// The file's trimmed lines, without blank ones and without those that start with #.
std::vector<std::string> read_lines(const std::string& path);

// The trimmed pieces between any of the separators, empty ones included.
std::vector<std::string> split(std::string_view text, std::string_view separators);

double to_number(std::string_view text);
int to_count(std::string_view text, int limit);  // from 1 to the limit

// Statements of the form `key = value`, each perhaps followed by a # comment.
class Settings {
 public:
  explicit Settings(const std::vector<std::string>& statements);

  const std::map<std::string, std::string>& all() const { return values_; }
  const std::string& text(const std::string& key) const;
  double number(const std::string& key) const;  // also a list of one
  int count(const std::string& key, int limit) const;
  std::vector<std::string> list(const std::string& key) const;  // [a, b, c]
  std::vector<float> floats(const std::string& key) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace ani::io
