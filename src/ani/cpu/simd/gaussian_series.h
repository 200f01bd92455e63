// The Gaussians of a pack of distances, at a run of shifts.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <vector>

#include "ani/cpu/simd/pack_math.h"
#include "ani/cpu/simd/packed_layout.h"

namespace ani::cpu::HWY_NAMESPACE {

// Where shifts are evenly spaced, a run of Gaussians follows from one of them:
//
//   gaussian(r, s + n step) = gaussian(r, s) * ratio^n * exp(-eta (n step)^2),  ratio = exp(2 eta step (r -
//   s))
//
// So a long run costs two exponentials, not eight. That serves single precision only: rounded to float32,
// shifts are not quite evenly spaced.
template <class Real>
class GaussianSeries {
 public:
  // Distances will lie between 0 and `reach`.
  GaussianSeries(const std::vector<float>& shifts, float eta, double reach) : eta_(eta) {
    const int count = static_cast<int>(shifts.size());
    const double step = count > 1 ? (double{shifts.back()} - shifts.front()) / (count - 1) : 0;
    rate_ = static_cast<Real>(2 * log2_e * eta * step);
    for (int n = 0; n < long_run; ++n)
      factors_[n] = static_cast<Real>(std::exp(-eta * std::pow((n - anchor) * step, 2)));

    // The anchor's Gaussian may underflow only where its whole run is below 1e-8.
    has_recurrence_ =
        std::is_same_v<Real, float> && std::sqrt(eta) * std::abs(step) * (long_run - 1 - anchor) < 4.9;
    for (int index = 0; index < round_up(count, 2 * long_run); ++index) {
      const double even = shifts.front() + index * step;
      shifts_.push_back(static_cast<Real>(index < count ? shifts[index] : even));
      log_slopes_at_zero_.push_back(gaussian_log_slope<Real>(0, shifts_.back(), eta_));
      const double largest_exponent = std::abs(rate_) * std::max(std::abs(even), std::abs(reach - even));
      if (index < count && std::abs(shifts[index] - even) > 5e-7) has_recurrence_ = false;
      if (index % long_run == anchor && largest_exponent > 125) has_recurrence_ = false;
    }
  }

  // `weight` times the Gaussians from shift `first` on. Those past the model's last shift mean nothing.
  template <int Run>
  ANI_INLINE Pack<Real, Run> values(const Pack<Real>& r, int first, const Pack<Real>& weight) const {
    if constexpr (Run > long_run) {
      const Pack<Real, Run / 2> halves[] = {values<Run / 2>(r, first, weight),
                                            values<Run / 2>(r, first + Run / 2, weight)};
      return each<Real, Run>([&](int n) ANI_LAMBDA { return halves[n / (Run / 2)].raw[n % (Run / 2)]; });
    } else if constexpr (Run == long_run && std::is_same_v<Real, float>) {
      if (HWY_LIKELY(has_recurrence_)) return by_recurrence(r, first, weight);
    }
    return repeat<Run>(weight) *
           gaussian(repeat<Run>(r), broadcast<Run>(&shifts_[first]), Pack<Real, Run>(eta_)).value;
  }

  // Each Gaussian's slope over its value. That is linear in r, so one addition moves it to another shift.
  template <int Run>
  ANI_INLINE Pack<Real, Run> log_slopes(const Pack<Real>& r, std::ptrdiff_t first) const {
    return repeat<Run>(gaussian_log_slope(r, P(0), P(eta_))) + broadcast<Run>(&log_slopes_at_zero_[first]);
  }

 private:
  using P = Pack<Real>;
  static constexpr int anchor =
      long_run / 2 - 1;  // in the middle, which keeps exponents and their rounding small

  ANI_INLINE Pack<Real, long_run> by_recurrence(const P& r, int first, const P& weight) const {
    const P shift(shifts_[first + anchor]);
    const P up = exp2(P(rate_) * (r - shift)), down = P(1) / up;
    P powers[long_run];
    powers[anchor] = weight * gaussian(r, shift, P(eta_)).value;
    ANI_UNROLL
    for (int n = anchor + 1; n < long_run; ++n) powers[n] = powers[n - 1] * up;
    ANI_UNROLL
    for (int n = anchor - 1; n >= 0; --n) powers[n] = powers[n + 1] * down;
    return each<Real, long_run>(
        [&](int n) ANI_LAMBDA { return (n == anchor ? powers[n] : powers[n] * P(factors_[n])).raw[0]; });
  }

  Real eta_, rate_;
  std::vector<Real> shifts_, log_slopes_at_zero_;
  Real factors_[long_run];
  bool has_recurrence_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
