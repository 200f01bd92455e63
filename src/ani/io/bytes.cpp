#include "ani/io/bytes.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>

#include "ani/io/failure.h"

namespace ani::io {

Bytes Bytes::of_file(const std::string& path) {
  std::error_code problem;
  const std::uint64_t size = std::filesystem::file_size(path, problem);
  if (problem) fail("cannot read it (", problem.message(), "); check the path");
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (!*file) fail("cannot open it (", std::generic_category().message(errno), ")");
  return {size, [file](std::uint64_t offset, std::uint64_t count, char* destination) {
            file->seekg(static_cast<std::streamoff>(offset));
            if (!file->read(destination, static_cast<std::streamsize>(count)))
              fail("reading stopped before its end; is it still being written?");
          }};
}

Bytes Bytes::borrowing(std::string_view memory) {
  return {memory.size(), [memory](std::uint64_t offset, std::uint64_t count, char* destination) {
            memory.copy(destination, count, offset);
          }};
}

void Bytes::copy(std::uint64_t offset, std::uint64_t count, void* destination) const {
  if (offset > size_ || count > size_ - offset) fail("it is truncated; copy or download it again");
  read_(offset, count, static_cast<char*>(destination));
}

std::string Bytes::slice(std::uint64_t offset, std::uint64_t count) const {
  std::string piece(std::min(count, size_ - std::min(offset, size_)), '\0');
  copy(offset, piece.size(), piece.data());
  return piece;
}

void Bytes::require_at_most(std::uint64_t limit) const {
  if (size_ > limit) fail("its ", size_, " bytes are over the limit of ", limit, "; is it the right file?");
}

}  // namespace ani::io
