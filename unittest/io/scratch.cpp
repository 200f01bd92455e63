#include "io/scratch.h"

#include <bzlib.h>

#include <stdexcept>

namespace ani::test {

std::string replaced(const std::string& text, const std::string& old, const std::string& replacement) {
  if (old.empty()) return replacement + text;
  if (text.find(old) == std::string::npos) throw std::runtime_error("the sample has no " + old);
  return replace_all(text, old, replacement);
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

Scratch::Scratch() : TemporaryFolder("ani models ") {
  std::filesystem::copy(samples, path(), std::filesystem::copy_options::recursive);
}

}  // namespace ani::test
