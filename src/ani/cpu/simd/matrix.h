// The shapes in which the kernels keep activations and weights.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "ani/cpu/aligned_array.h"
#include "ani/cpu/simd/pack.h"

namespace ani::cpu::HWY_NAMESPACE {

// A row-major view. A stride of zero repeats one row.
template <class Real>
struct Matrix {
  Real* data = nullptr;
  std::ptrdiff_t stride = 0;

  ANI_INLINE Real* operator[](int row) const { return data + row * stride; }
  ANI_INLINE operator Matrix<const Real>() const { return {data, stride}; }
};

// Rows an odd number of cache lines apart fall into different cache sets.
template <class Real>
constexpr int odd_stride(int columns) {
  constexpr int line = cache_line / sizeof(Real);
  return (round_up(columns, line) / line | 1) * line;
}

// A thread's matrices, side by side on huge pages. Apart, each would be too small to get one.
template <class Real>
class MatrixPool {
 public:
  Matrix<Real> take(int rows, int columns) {
    const std::ptrdiff_t stride = odd_stride<Real>(columns), size = rows * stride;
    if (size > room_) {
      const std::ptrdiff_t room = std::max<std::ptrdiff_t>(size, huge_page / sizeof(Real));
      pieces_.emplace_back().grow_to(room);
      room_ = room;
    }
    room_ -= size;
    return {pieces_.back().data() + room_, stride};
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = 0;
    for (const AlignedArray<Real>& piece : pieces_) bytes += piece.memory_bytes();
    return bytes;
  }

 private:
  std::vector<AlignedArray<Real>> pieces_;
  std::ptrdiff_t room_ = 0;  // at the start of the last piece
};

struct Span {
  int begin, end;

  ANI_INLINE int size() const { return end - begin; }
};

// The [input][column] weights of a span of inputs, cut into strips that are one pack wide and each
// contiguous.
template <class Real>
struct Slab {
  Real* data = nullptr;
  Span inputs{};
  int strips = 0;
  std::ptrdiff_t stride = 0;

  // The gap lets the same few inputs of all strips fit the first cache together.
  static Slab shaped(Span inputs, int columns) {
    return {nullptr, inputs, columns / lanes<Real>,
            (round_up(inputs.size(), 4) | 4) * std::ptrdiff_t{lanes<Real>}};
  }

  std::size_t size() const { return strips * stride; }
  ANI_INLINE Real* operator[](int strip) const { return data + strip * stride; }
  ANI_INLINE Real& at(int input, int column) const {
    return (*this)[column / lanes<Real>][(input - inputs.begin) * lanes<Real> + column % lanes<Real>];
  }
};

template <class T>
ANI_INLINE void prefetch_array(const T* first, std::ptrdiff_t count) {
  for (std::ptrdiff_t index = 0; index < count; index += cache_line / sizeof(T))
    __builtin_prefetch(first + index, 0, 2);
}

// A borrowed list.
template <class T>
struct List {
  const T* items;
  int size;

  List(const T* first, int count) : items(first), size(count) {}
  List(const std::vector<T>& vector) : List(vector.data(), static_cast<int>(vector.size())) {}
  ANI_INLINE const T& operator[](int index) const { return items[index]; }
  ANI_INLINE const T* begin() const { return items; }
  ANI_INLINE const T* end() const { return items + size; }
};

}  // namespace ani::cpu::HWY_NAMESPACE
