// Files that tests read, edit and write. Failures throw.
#pragma once

#include <string>

namespace ani::test {

// The absolute path of a file in the checkout, or in its build folder.
std::string source_path(const std::string& name);
std::string build_path(const std::string& name);

std::string read_file(const std::string& path);
// Makes any missing folders.
void write_file(const std::string& path, const std::string& bytes);

std::string replace_all(std::string text, const std::string& old, const std::string& replacement);

// It is removed with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace ani::test
