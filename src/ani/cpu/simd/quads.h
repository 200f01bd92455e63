// Four numbers that lie side by side in memory, such as a position, moved into and out of packs.
// It takes plain loads and shuffles, since many processors gather slowly.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/pack.h"
#include "ani/vec3.h"

namespace ani::cpu::HWY_NAMESPACE {

// Highway has no vector of a fixed length on every target, so this is the compiler's own.
template <class T>
struct Quad {
  using Raw [[gnu::vector_size(4 * sizeof(T)), gnu::aligned(sizeof(T)), gnu::may_alias]] = T;
  Raw raw;

  ANI_INLINE T* data() { return reinterpret_cast<T*>(&raw); }
  ANI_INLINE const T* data() const { return reinterpret_cast<const T*>(&raw); }
  ANI_INLINE Vec3<T> xyz() const { return {raw[0], raw[1], raw[2]}; }

  template <class Other>
  ANI_INLINE Quad<Other> as() const {
    return {__builtin_convertvector(raw, typename Quad<Other>::Raw)};
  }
};

template <class T>
ANI_INLINE Quad<T>& quad_at(T* first) {
  return *reinterpret_cast<Quad<T>*>(first);
}

template <class T>
ANI_INLINE const Quad<T>& quad_at(const T* first) {
  return *reinterpret_cast<const Quad<T>*>(first);
}

template <class Real>
ANI_INLINE Vec3<Pack<Real>> xyz(const Pack<Real, 4>& quads) {
  return {quads[0], quads[1], quads[2]};
}

// Shuffles are cheap within each 16 bytes of a vector. This many lanes share those.
// The scalar target lacks the shuffles, so they are named without their namespace, and found only if used.
template <class Real>
inline constexpr int segment = std::min<int>(lanes<Real>, 16 / sizeof(Real));

// Transposes the square that the same segment of each vector makes.
template <class Real, int N>
ANI_INLINE Pack<Real, N> transpose_segments(Pack<Real, N> square) {
  if constexpr (N > 1) {
    ANI_UNROLL
    for (int round = 1; round < N; round *= 2) {
      square = each<Real, N>([&](int n) ANI_LAMBDA {
        const auto a = square.raw[n / 2], b = square.raw[n / 2 + N / 2];
        return n % 2 == 0 ? InterleaveLower(Tag<Real>(), a, b) : InterleaveUpper(Tag<Real>(), a, b);
      });
    }
  }
  return square;
}

// A vector whose segments are read from address(lane), address(lane + segment), ...
template <class D, class Address>
ANI_INLINE hn::Vec<D> load_segments(D tag, int lane, Address address) {
  constexpr int size = static_cast<int>(hn::MaxLanes(D()));
  if constexpr (size == segment<hn::TFromD<D>>) {
    return hn::LoadU(tag, address(lane));
  } else {
    const hn::Half<D> half;
    return Combine(tag, load_segments(half, lane + size / 2, address), load_segments(half, lane, address));
  }
}

// The reverse: calls put(tag, segment, lane) for each of the vector's segments.
template <class D, class Put>
ANI_INLINE void for_each_segment(D tag, hn::Vec<D> vector, int lane, Put put) {
  constexpr int size = static_cast<int>(hn::MaxLanes(D()));
  if constexpr (size == segment<hn::TFromD<D>>) {
    put(tag, vector, lane);
  } else {
    const hn::Half<D> half;
    for_each_segment(half, LowerHalf(half, vector), lane, put);
    for_each_segment(half, UpperHalf(half, vector), lane + size / 2, put);
  }
}

// Vector c of the result holds address(lane)[c] in each lane.
template <class Real, class Address>
ANI_INLINE Pack<Real, 4> load_quads(Address address) {
  constexpr int side = segment<Real>;
  Pack<Real, 4> quads;
  ANI_UNROLL
  for (int first = 0; first < 4; first += side) {
    const Pack<Real, side> square = transpose_segments(each<Real, side>([&](int n) ANI_LAMBDA {
      return load_segments(Tag<Real>(), n, [&](int lane) ANI_LAMBDA { return address(lane) + first; });
    }));
    ANI_UNROLL
    for (int n = 0; n < side; ++n) quads.raw[first + n] = square.raw[n];
  }
  return quads;
}

// The reverse of load_quads(). With Add it adds, and several lanes may have one address.
template <bool Add = false, class Real, class Address>
ANI_INLINE void store_quads(const Pack<Real, 4>& quads, Address address) {
  constexpr int side = segment<Real>;
  ANI_UNROLL
  for (int first = 0; first < 4; first += side) {
    const Pack<Real, side> square = transpose_segments(slice<side>(quads, first));
    ANI_UNROLL
    for (int n = 0; n < side; ++n) {
      for_each_segment(Tag<Real>(), square.raw[n], n, [&](auto tag, auto values, int lane) ANI_LAMBDA {
        Real* target = address(lane) + first;
        hn::StoreU(Add ? hn::Add(values, hn::LoadU(tag, target)) : values, tag, target);
      });
    }
  }
}

// One vector to a lane, from quads that lie in a row.
template <class Real>
ANI_INLINE Vec3<Pack<Real>> load_vectors(const Quad<Real>* first) {
  return xyz(load_quads<Real>([&](int lane) ANI_LAMBDA { return first[lane].data(); }));
}

template <class Real, class QuadOf>
ANI_INLINE void add_vectors(const Vec3<Pack<Real>>& vectors, QuadOf quad_of) {
  store_quads<true>(join(vectors.x, vectors.y, vectors.z, Pack<Real>(0)),
                    [&](int lane) ANI_LAMBDA { return quad_of(lane)->data(); });
}

template <class Real>
ANI_INLINE Vec3<Pack<Real>> keep(const Mask<Real>& mask, const Vec3<Pack<Real>>& vector) {
  return {keep(mask, vector.x), keep(mask, vector.y), keep(mask, vector.z)};
}

}  // namespace ani::cpu::HWY_NAMESPACE
