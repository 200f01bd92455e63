// Forward-mode dual numbers: derivatives by the chain rule alone, which check the terms' analytic slopes.
#pragma once

#include <cmath>

namespace ani::test {

struct Dual {
  double value = 0;
  double derivative = 0;

  Dual() = default;
  explicit Dual(double constant, double rate = 0) : value(constant), derivative(rate) {}
};

inline Dual variable(double value) { return Dual(value, 1); }

inline Dual operator+(Dual a, Dual b) { return Dual(a.value + b.value, a.derivative + b.derivative); }
inline Dual operator-(Dual a, Dual b) { return Dual(a.value - b.value, a.derivative - b.derivative); }
inline Dual operator*(Dual a, Dual b) {
  return Dual(a.value * b.value, a.derivative * b.value + a.value * b.derivative);
}
inline Dual operator/(Dual a, Dual b) {
  return Dual(a.value / b.value, (a.derivative * b.value - a.value * b.derivative) / (b.value * b.value));
}
inline bool operator>(Dual a, Dual b) { return a.value > b.value; }

inline Dual sqrt(Dual x) { return Dual(std::sqrt(x.value), x.derivative / (2 * std::sqrt(x.value))); }
inline Dual exp2(Dual x) { return Dual(std::exp2(x.value), x.derivative * std::exp2(x.value) * std::log(2)); }
inline Dual log2(Dual x) { return Dual(std::log2(x.value), x.derivative / (x.value * std::log(2))); }
inline Dual sin(Dual x) { return Dual(std::sin(x.value), x.derivative * std::cos(x.value)); }
inline Dual cos(Dual x) { return Dual(std::cos(x.value), -x.derivative * std::sin(x.value)); }
inline Dual erf(Dual x) {
  return Dual(std::erf(x.value), x.derivative * M_2_SQRTPI * std::exp(-x.value * x.value));
}

}  // namespace ani::test
