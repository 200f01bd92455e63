#pragma once

#include <cfloat>

#include "ani/portable.h"

namespace ani {

template <class T>
struct Vec3 {
  T x, y, z;
};

template <class T>
ANI_INLINE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
ANI_INLINE Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
ANI_INLINE Vec3<T> operator*(const T& factor, const Vec3<T>& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

template <class T>
ANI_INLINE Vec3<T>& operator+=(Vec3<T>& a, const Vec3<T>& b) {
  return a = a + b;
}

template <class T>
ANI_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// std::isfinite, for device code too.
ANI_INLINE bool is_finite(double value) { return value >= -DBL_MAX && value <= DBL_MAX; }
ANI_INLINE bool is_finite(const Vec3<double>& a) { return is_finite(a.x + a.y + a.z); }

}  // namespace ani
