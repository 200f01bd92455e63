// What the stages are written with. A stage is a trivially copyable struct with
//
//   static constexpr const char* name;
//   int scratch_bytes() const;
//   template <class Team> void operator()(const Team& team, int index) const;
//
// A back end runs it once for each index, on a team of threads. A team may have any size, even one:
//
//   int rank(), int size()
//   void barrier()                 orders the team's own reads and writes
//   char* scratch()                scratch_bytes() of its own, aligned to 16, with any contents
//   V sum(V)                       V is float, double or Word; the order of addition is fixed
//   Word bit_or(Word)
//   Prefix scan(int), scan(bool)
//   Word atomic_add(Word*, Word)   returns the old value
//   void atomic_or(Word*, Word), atomic_max(Word*, Word)
//
// All threads of a team reach each barrier, sum, bit_or and scan, and all get the result. Only a barrier
// orders memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ani/portable.h"

// Register tiles need their loops unrolled. With a sanitizer, that would take minutes to compile.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define ANI_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__SANITIZE_ADDRESS__)
#define ANI_UNROLL
#else
#define ANI_UNROLL _Pragma("GCC unroll 8")
#endif

// A loop that seldom runs more than twice would spend more on its unrolled form's remainders.
#ifdef __CUDA_ARCH__
#define ANI_ROLLED _Pragma("unroll 1")
#else
#define ANI_ROLLED
#endif

// g++ turns a quad's loop into one vector operation only if it has not been unrolled first.
#if defined(__CUDACC__) || defined(__clang__)
#define ANI_OVER_LANES ANI_UNROLL
#else
#define ANI_OVER_LANES _Pragma("GCC unroll 1")
#endif

namespace ani::gpu {

using Word = std::uint64_t;

struct Prefix {
  int before;  // the sum over lower ranks
  int total;
};

// Four numbers that move together.
template <class T>
struct alignas(16) Quad {
  T at[4];
};

template <class T>
ANI_INLINE Quad<T>& quad_at(T* first) {
  return *reinterpret_cast<Quad<T>*>(first);
}

template <class T>
ANI_INLINE const Quad<T>& quad_at(const T* first) {
  return *reinterpret_cast<const Quad<T>*>(first);
}

template <class T>
ANI_INLINE void add_scaled(Quad<T>& sums, T factor, const Quad<T>& quad) {
  ANI_OVER_LANES
  for (int i = 0; i < 4; ++i) sums.at[i] += factor * quad.at[i];
}

template <class T>
struct Matrix {
  T* data = nullptr;
  int stride = 0;

  ANI_INLINE T* operator[](int row) const { return data + static_cast<std::ptrdiff_t>(row) * stride; }
  ANI_INLINE Matrix from(int row, int column) const { return {(*this)[row] + column, stride}; }
};

ANI_INLINE int smaller(int a, int b) { return a < b ? a : b; }
ANI_INLINE int larger(int a, int b) { return a < b ? b : a; }
ANI_INLINE int divide_up(int count, int step) { return (count + step - 1) / step; }
ANI_INLINE int round_up(int count, int step) { return divide_up(count, step) * step; }

// A stage lays out its scratch once, over either of these: one measures it and the other cuts it up.

struct ScratchMeter {
  int bytes = 0;

  template <class Item>
  ANI_INLINE Item* take(int count) {
    bytes += round_up(count * static_cast<int>(sizeof(Item)), 16);
    return nullptr;
  }
};

struct ScratchCutter {
  char* next;

  template <class Item>
  ANI_INLINE Item* take(int count) {
    Item* items = reinterpret_cast<Item*>(next);
    next += round_up(count * static_cast<int>(sizeof(Item)), 16);
    return items;
  }
};

template <class Stage>
int measure_scratch(const Stage& stage) {
  ScratchMeter meter;
  stage.lay_out(meter);
  return meter.bytes;
}

template <class Stage, class Team>
ANI_INLINE auto cut_scratch(const Stage& stage, const Team& team) {
  ScratchCutter cutter{team.scratch()};
  return stage.lay_out(cutter);
}

}  // namespace ani::gpu
