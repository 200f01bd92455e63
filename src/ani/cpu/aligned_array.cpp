#include "ani/cpu/aligned_array.h"

#include <sys/mman.h>

#include <new>

namespace ani::cpu {

void* allocate_aligned(std::size_t bytes) {
  const std::size_t alignment = alignment_for(bytes), rounded = aligned_size(bytes);
  void* memory = std::aligned_alloc(alignment, rounded);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // Physically contiguous memory spreads evenly over the cache's sets. A refusal costs only speed.
  if (alignment == huge_page) madvise(memory, rounded, MADV_HUGEPAGE);
#endif
  return std::memset(memory, 0, bytes);
}

}  // namespace ani::cpu
