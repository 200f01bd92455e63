// Each term against its textbook form, and its slope against dual numbers.

#include <gtest/gtest.h>

#include <cmath>

#include "ani/tally.h"
#include "ani/terms.h"
#include "engine/dual.h"

namespace ani::test {
namespace {

template <class Term, class Textbook>
void check(double from, double to, Term term, Textbook textbook) {
  constexpr int points = 97;
  for (int point = 0; point <= points; ++point) {
    const double x = from + (to - from) * point / points;
    const Sloped<Dual> found = term(variable(x));
    const double expected = textbook(x), slope = found.value.derivative;
    EXPECT_NEAR(found.value.value, expected, 1e-13 * (1 + std::abs(expected))) << "at " << x;
    EXPECT_NEAR(found.slope.value, slope, 1e-12 * (1 + std::abs(slope))) << "at " << x;
  }
}

TEST(Terms, CosineCutoff) {
  check(
      0, 6,
      [](Dual r) {
        return cutoff_function(r, {CutoffShape::cosine, 5.1});
      },
      [](double r) { return r < 5.1 ? (std::cos(pi * r / 5.1) + 1) / 2 : 0; });
}

TEST(Terms, SmoothCutoff) {
  check(
      0, 6,
      [](Dual r) {
        return cutoff_function(r, {CutoffShape::smooth, 5.1});
      },
      [](double r) { return r < 5.1 ? std::exp(1 - 1 / (1 - r * r / (5.1 * 5.1))) : 0; });
}

TEST(Terms, SmoothCutoffIsZeroWithinRoundingOfItsRadius) {
  for (const float r : {std::nextafter(5.1F, 0.0F), 5.1F, std::nextafter(5.1F, 9.0F)}) {
    const Sloped<float> fc = cutoff_function(r, {CutoffShape::smooth, 5.1});
    EXPECT_EQ(fc.value, 0);
    EXPECT_EQ(fc.slope, 0);
  }
}

TEST(Terms, GaussianTimesCutoff) {
  check(
      0, 5, [](Dual r) { return gaussian(r, Dual(2.2), Dual(19.7)) * cosine_cutoff(r, 5.1); },
      [](double r) { return std::exp(-19.7 * (r - 2.2) * (r - 2.2)) * (std::cos(pi * r / 5.1) + 1) / 2; });
}

TEST(Terms, SectionTerm) {
  for (const double section : {0.0, 0.39, 1.96, pi}) {
    for (const double zeta : {1.0, 14.1, 32.0}) {
      const Angle<Dual> angle{Dual(std::cos(section)), Dual(std::sin(section))};
      check(
          -1, 1, [&](Dual cosine) { return section_term(damped_angle(cosine), angle, Dual(zeta)); },
          [&](double cosine) {
            return std::pow((1 + std::cos(std::acos(0.95 * cosine) - section)) / 2, zeta);
          });
    }
  }
}

TEST(Terms, Repulsion) {
  check(
      0.3, 5,
      [](Dual r) {
        return half_repulsion(r, {3.4, 5.6, 1.5}, {CutoffShape::cosine, 5.1});
      },
      [](double r) {
        return 3.4 / r * std::exp(-5.6 * std::pow(r, 1.5)) * (std::cos(pi * r / 5.1) + 1) / 4;
      });
}

TEST(Terms, Celu) {
  check(
      -2, 2, [](Dual x) { return celu(x, 0.1); },
      [](double x) { return x > 0 ? x : 0.1 * std::expm1(x / 0.1); });
}

TEST(Terms, Gelu) {
  check(
      -8, 8, [](Dual x) { return gelu(x); }, [](double x) { return x * std::erfc(-x / std::sqrt(2)) / 2; });
}

TEST(Terms, EdgeGradient) {
  // E = 0.7 r + by_direction . d / r
  const Vec3<double> d{0.3, -1.1, 0.8}, by_direction{2, 0.5, -1};
  const double r = std::sqrt(dot(d, d));
  const Vec3<double> found = edge_gradient((1 / r) * d, r, 0.7, by_direction);
  for (const Vec3<double>& axis : {Vec3<double>{1, 0, 0}, Vec3<double>{0, 1, 0}, Vec3<double>{0, 0, 1}}) {
    const Vec3<Dual> moving{Dual(d.x, axis.x), Dual(d.y, axis.y), Dual(d.z, axis.z)};
    const Dual length = sqrt(dot(moving, moving));
    const Dual energy = Dual(0.7) * length + dot({Dual(2), Dual(0.5), Dual(-1)}, moving) / length;
    EXPECT_NEAR(dot(found, axis), energy.derivative, 1e-14);
  }
}

template <class T>
void check_fixed_point(double step) {
  for (const double number : {1e-7, 0.3, 123.456, largest_gradient}) {
    const auto value = static_cast<T>(number);
    FixedPoint<T> opposite = to_fixed(-value), sum = to_fixed(value);
    for (int word = 0; word < sum.size; ++word) {
      EXPECT_EQ(sum.words[word] + opposite.words[word], 0U);
      sum.words[word] *= 500;
    }
    EXPECT_NEAR(from_fixed(opposite), -value, step);
    EXPECT_NEAR(from_fixed(sum), 500.0 * value, 500 * (step + 4e-16 * value));
  }
}

TEST(FixedPoint, OppositeValuesCancelAndHundredsOfTheLargestSurvive) {
  check_fixed_point<float>(0x1p-32);
  check_fixed_point<double>(0x1p-64);
}

}  // namespace
}  // namespace ani::test
