#include "allocations.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

#include "emulator.h"

namespace emulated {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t alignment = 256;  // what cudaMalloc promises
constexpr char unwritten = '\xff';

// Its bytes end as near as alignment allows to a page that can never be touched.
struct Allocation {
  int place;
  char* pages;
  std::size_t page_bytes;
  char* data;
  std::size_t bytes;

  char* slack() const { return data + bytes; }
  std::size_t slack_bytes() const { return pages + page_bytes - slack(); }
  void protect(int protection) const {
    if (place != pinned) mprotect(pages, page_bytes, protection);
  }
};

std::map<std::uintptr_t, Allocation> allocations;  // by their data's address

std::uintptr_t address(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }
std::size_t round_up(std::size_t bytes, std::size_t step) { return (bytes + step - 1) / step * step; }

int place_of(std::uintptr_t first, std::size_t bytes) {
  const auto after = allocations.upper_bound(first);
  if (after == allocations.begin()) return pageable;
  const Allocation& allocation = std::prev(after)->second;
  return first + bytes <= address(allocation.slack()) ? allocation.place : pageable;
}

__attribute__((no_sanitize("address"))) bool has_clean_slack(const Allocation& allocation) {
  for (std::size_t byte = 0; byte < allocation.slack_bytes(); ++byte) {
    if (allocation.slack()[byte] != unwritten) return false;
  }
  return true;
}

}  // namespace

void* allocate(int place, std::size_t bytes) {
  const std::size_t page_bytes = round_up(bytes, page);
  void* mapping = mmap(nullptr, page_bytes + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping, page_bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
  char* pages = static_cast<char*>(mapping);
  const Allocation allocation{place, pages, page_bytes, pages + page_bytes - round_up(bytes, alignment),
                              bytes};
  std::fill_n(pages, page_bytes, unwritten);
  ASAN_POISON_MEMORY_REGION(pages, allocation.data - pages);
  ASAN_POISON_MEMORY_REGION(allocation.slack(), allocation.slack_bytes());
  allocation.protect(PROT_NONE);
  allocations.emplace(address(allocation.data), allocation);
  return allocation.data;
}

bool release(void* memory) {
  const auto found = allocations.find(address(memory));
  if (found == allocations.end()) return false;
  ASAN_UNPOISON_MEMORY_REGION(found->second.pages, found->second.page_bytes);
  munmap(found->second.pages, found->second.page_bytes + page);
  allocations.erase(found);
  return true;
}

int place_of(const void* memory, std::size_t bytes) { return place_of(address(memory), bytes); }

std::size_t device_bytes_in_use() {
  std::size_t bytes = 0;
  for (const auto& [start, allocation] : allocations)
    bytes += allocation.place == pinned ? 0 : allocation.bytes;
  return bytes;
}

DeviceAccess::DeviceAccess() {
  for (const auto& [start, allocation] : allocations) allocation.protect(PROT_READ | PROT_WRITE);
}

DeviceAccess::~DeviceAccess() {
  for (const auto& [start, allocation] : allocations) {
    if (!has_clean_slack(allocation)) fault("a kernel wrote beyond an allocation");
    allocation.protect(PROT_NONE);
  }
}

// Linux puts heaps, stacks and mappings in this range, where no count or floating-point constant falls.
void check_reachable(std::size_t word, int gpu) {
  if (word < 0x5000'0000'0000 || word >= 0x8000'0000'0000) return;
  const int place = place_of(word, 0);
  if (place == gpu) return;
  if (place >= 0) fault("a kernel's arguments point to another GPU's memory");
  unsigned char resident = 0;
  const bool is_mapped = mincore(reinterpret_cast<void*>(word / page * page), 1, &resident) == 0;
  if (is_mapped) fault("a kernel's arguments point to host memory");
}

}  // namespace emulated
