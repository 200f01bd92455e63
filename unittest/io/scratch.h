// A copy of the samples that a test may damage.
#pragma once

#include <filesystem>
#include <string>

#include "support/files.h"

namespace ani::test {

inline const std::filesystem::path samples = source_path("unittest/io/samples");

// Replaces every occurrence, and throws if there is none. An empty `old` stands for the start.
std::string replaced(const std::string& text, const std::string& old, const std::string& replacement);

// A .nnf file's bytes, to and from its text.
std::string pack_network(std::string text);
std::string unpack_network(std::string bytes);

// Its path has a space in it.
struct Scratch : TemporaryFolder {
  Scratch();
};

}  // namespace ani::test
