#pragma once

#include <cstddef>

namespace emulated {

inline constexpr int pinned = -1;    // in place of a GPU's number
inline constexpr int pageable = -2;  // any other memory

void* allocate(int place, std::size_t bytes);
bool release(void* memory);  // false unless an allocation starts there

// The GPU that holds all these bytes, or else pinned or pageable.
int place_of(const void* memory, std::size_t bytes);

// Device memory can be touched only while one of these lives.
struct DeviceAccess {
  DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
  ~DeviceAccess();
};

// Faults if the word is an address in memory that this GPU cannot reach.
void check_reachable(std::size_t word, int gpu);

}  // namespace emulated
