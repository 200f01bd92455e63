#include "io/scratch.h"

#include <bzlib.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace ani::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  if (old.empty()) return replacement + text;
  std::size_t at = text.find(old);
  if (at == std::string::npos) throw std::runtime_error("the sample has no " + old);
  for (; at != std::string::npos; at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
  return text;
}

std::string pack_network(std::string text) {
  std::string packed(2 * text.size() + 600, '\0');
  unsigned size = packed.size();
  BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(), text.size(), 1, 0, 0);
  return std::to_string(text.size()) + "=\n" + packed.substr(0, size);
}

std::string unpack_network(std::string bytes) {
  std::string text(std::stoi(bytes), '\0');
  unsigned size = text.size();
  const std::size_t start = bytes.find('\n') + 1;
  BZ2_bzBuffToBuffDecompress(text.data(), &size, &bytes[start], bytes.size() - start, 0, 0);
  return text;
}

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "ani models XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
  fs::copy(samples, folder_, fs::copy_options::recursive);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

}  // namespace ani::test
