// Bytes in a file or in memory, read piece by piece so that weights are copied only once.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ani::io {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "model files are little-endian");

class Bytes {
 public:
  static Bytes of_file(const std::string& path);
  static Bytes borrowing(std::string_view memory);

  std::uint64_t size() const { return size_; }
  void copy(std::uint64_t offset, std::uint64_t count, void* destination) const;
  std::string slice(std::uint64_t offset, std::uint64_t count) const;  // shorter at the end

  void require_at_most(std::uint64_t limit) const;

 private:
  using Reader = std::function<void(std::uint64_t offset, std::uint64_t count, char* destination)>;
  Bytes(std::uint64_t size, Reader read) : size_(size), read_(std::move(read)) {}

  std::uint64_t size_;
  Reader read_;
};

}  // namespace ani::io
