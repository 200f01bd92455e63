// A copy of the samples that a test may damage.
#pragma once

#include <filesystem>
#include <string>

namespace ani::test {

inline const std::filesystem::path samples = ANI_SOURCE_DIR "/unittest/io/samples";

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& bytes);

// Replaces every occurrence, and throws if there is none. An empty `old` stands for the start.
std::string replaced(std::string text, const std::string& old, const std::string& replacement);

// A .nnf file's bytes, to and from its text.
std::string pack_network(std::string text);
std::string unpack_network(std::string bytes);

// Its path has a space in it.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string operator/(const std::string& name) const { return (folder_ / name).string(); }

 private:
  std::filesystem::path folder_;
};

}  // namespace ani::test
