#pragma once

#include <vector>

#include "ani/cpu/kernels.h"

namespace ani::cpu {

// The centres sorted by element, in their own order, and cut into chunks for a number of threads.
// Threads may share out the members too. Each chunk then stands once for each share.
class ChunkPlan {
 public:
  void make(const Neighborhood& atoms, int elements, int threads, int shares, ChunkShape shape);

  int size() const { return size_; }
  Chunk& operator[](int index) { return chunks_[index]; }
  std::size_t memory_bytes() const { return total_bytes(cursors_, starts_, sorted_, chunks_); }

 private:
  void sort(const Neighborhood& atoms, int elements, int threads);
  void cut(int element, int threads, ChunkShape shape);

  std::vector<int> cursors_;  // [thread][element]
  std::vector<int> starts_;   // [element + 1], into sorted_
  std::vector<int> sorted_;
  std::vector<Chunk> chunks_;  // only grows; the first size_ are in use
  int size_ = 0;
};

}  // namespace ani::cpu
