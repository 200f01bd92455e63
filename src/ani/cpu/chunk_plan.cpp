#include "ani/cpu/chunk_plan.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ani::cpu {

void ChunkPlan::make(const Neighborhood& atoms, int elements, int threads, int shares, ChunkShape shape) {
  sort(atoms, elements, threads / shares);
  size_ = 0;
  for (int share = 0; share < shares; ++share) {
    const int first = size_;
    for (int element = 0; element < elements; ++element) cut(element, threads / shares, shape);
    for (int index = first; index < size_; ++index) chunks_[index].share = share;
  }
}

// A counting sort, with a slice of the centres for each thread.
void ChunkPlan::sort(const Neighborhood& atoms, int elements, int threads) {
  const std::size_t stride = elements + cache_line / sizeof(int);  // no two threads share a line
  cursors_.assign(threads * stride, 0);
  starts_.assign(elements + 1, 0);
  sorted_.resize(atoms.centre_count);

  const auto for_each_centre = [&](auto visit) {
#pragma omp parallel for num_threads(threads) schedule(static)
    for (std::int64_t slice = 0; slice < threads; ++slice) {
      const std::int64_t end = atoms.centre_count * (slice + 1) / threads;
      for (std::int64_t index = atoms.centre_count * slice / threads; index < end; ++index) {
        const int centre = atoms.centres[index];
        const int element = atoms.element(centre);
        if (element != no_element) visit(centre, cursors_[slice * stride + element]);
      }
    }
  };
  for_each_centre([](int, int& count) { ++count; });
  int total = 0;
  for (int element = 0; element < elements; ++element) {
    for (int slice = 0; slice < threads; ++slice)
      total += std::exchange(cursors_[slice * stride + element], total);
    starts_[element + 1] = total;
  }
  for_each_centre([this](int centre, int& cursor) { sorted_[cursor++] = centre; });
}

// Chunks are as large as allowed, but shrink toward the end of the work so that threads finish together.
void ChunkPlan::cut(int element, int threads, ChunkShape shape) {
  const int end = starts_[element + 1];
  for (int first = starts_[element]; first < end;) {
    const int fair_share = threads == 1 ? shape.largest : (starts_.back() - first) / threads;
    const int limit = std::clamp(fair_share, shape.multiple, shape.largest);
    const int pieces = (end - first + limit - 1) / limit;
    const int even_size = (end - first + pieces - 1) / pieces;
    if (size_ == static_cast<int>(chunks_.size())) chunks_.emplace_back();
    Chunk& chunk = chunks_[size_++];
    chunk.element = element;
    chunk.centres = &sorted_[first];
    chunk.size = std::min(end - first, (even_size + shape.multiple - 1) / shape.multiple * shape.multiple);
    first += chunk.size;
  }
}

}  // namespace ani::cpu
