// Adds up the memory that an object holds, for its memory_bytes().
#pragma once

#include <cstddef>
#include <vector>

namespace ani {

template <class Part>
std::size_t bytes_of(const Part& part) {
  return part.memory_bytes();
}

template <class Item>
std::size_t bytes_of(const std::vector<Item>& items) {
  return items.capacity() * sizeof(Item);
}

template <class... Parts>
std::size_t total_bytes(const Parts&... parts) {
  return (bytes_of(parts) + ...);
}

}  // namespace ani
