#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace ani::cpu {

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

constexpr std::size_t alignment_for(std::size_t bytes) {
  return bytes >= huge_page / 2 ? huge_page : cache_line;
}

constexpr std::size_t aligned_size(std::size_t bytes) {
  return (bytes + alignment_for(bytes) - 1) / alignment_for(bytes) * alignment_for(bytes);
}

// Zeroed memory on a cache line; on huge pages, if it is large and the system has them. Release with free().
void* allocate_aligned(std::size_t bytes);

// An array of plain data that only grows, so that a steady step allocates nothing.
template <class T>
class AlignedArray {
 public:
  T* data() const { return data_.get(); }
  T& operator[](std::ptrdiff_t index) const { return data_.get()[index]; }
  std::size_t memory_bytes() const { return aligned_size(capacity_ * sizeof(T)); }

  // Keeps the contents. New elements are zero.
  void grow_to(std::size_t size) {
    if (size > capacity_) reallocate(capacity_ == 0 ? size : size + size / 4);
  }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };

  __attribute__((noinline)) void reallocate(std::size_t capacity) {
    std::unique_ptr<T, Free> larger(static_cast<T*>(allocate_aligned(capacity * sizeof(T))));
    if (capacity_ > 0) std::memcpy(larger.get(), data(), capacity_ * sizeof(T));
    data_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<T, Free> data_;
  std::size_t capacity_ = 0;
};

}  // namespace ani::cpu
