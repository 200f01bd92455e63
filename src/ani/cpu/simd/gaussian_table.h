// The Gaussians of a column of distances, at all of a term's shifts.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <vector>

#include "ani/cpu/simd/column.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

// Where shifts are evenly spaced, a run of Gaussians follows from the one in its middle:
//
//   gaussian(r, s + n step) = gaussian(r, s) * ratio^n * exp(-eta (n step)^2)
//   ratio = exp(2 eta step (r - s))
//
// So a run costs two exponentials. The last factor is the shift's scale(), which the table leaves out: it is
// cheaper to apply to a sum.
template <class Real>
class GaussianTable {
 public:
  using P = Pack<Real>;
  using Four = Pack<Real, 4>;

  // Distances will lie between 0 and `reach`. Shifts past the model's last fill the table up to `count`.
  GaussianTable(const std::vector<float>& model_shifts, int count, float eta, double reach) : eta_(eta) {
    std::vector<double> shifts(model_shifts.begin(), model_shifts.end());
    const double step = (shifts.back() - shifts.front()) / std::max<std::size_t>(1, shifts.size() - 1);
    while (static_cast<int>(shifts.size()) < count) shifts.push_back(shifts.back() + step);
    rate_ = static_cast<Real>(2 * log2_e * eta * step);
    run_ = has_runs(8, shifts, step, reach) ? 8 : has_runs(4, shifts, step, reach) ? 4 : 1;

    for (int index = 0; index < count; ++index) {
      const int n = index % run_ - middle_of(run_);
      const double exact = shifts[index], even = shifts[index - n] + n * step;
      shifts_.push_back({static_cast<Real>(exact), static_cast<Real>(even),
                         static_cast<Real>(gaussian_log_slope<double>(even, exact, eta)),
                         static_cast<Real>(gaussian<double>(n * step, 0, eta).value)});
    }
    table_.grow_to(count);
  }

  ANI_INLINE const Column<Real>* values() const { return table_.data(); }  // [shift]
  ANI_INLINE P scale(int shift) const { return P(shifts_[shift].scale); }

  ANI_INLINE void fill(const P* r, int size) {
    if (run_ == 8) return fill_runs<8>(r, size);
    if (run_ == 4) return fill_runs<4>(r, size);
    fill_runs<1>(r, size);
  }

  // The sum over shifts of coefficient(shift) times the Gaussians of N packs, with its slope along r. The
  // coefficients hold the scale. They are four packs if N is one, and one if N is four.
  template <int N, class Coefficient>
  ANI_INLINE Sloped<Four> weighted_sum(const P* r, std::ptrdiff_t index, Coefficient coefficient) const {
    Four value(0), moment(0);
    for (std::ptrdiff_t first = 0, count = shifts_.size(); first < count; first += 4) {
      ANI_UNROLL
      for (int n = 0; n < 4; ++n) {
        const Pack<Real, N> gaussian = load<N>(table_[first + n] + index);
        const Pack<Real, N> distance = load<N>(r + index) - Pack<Real, N>(shifts_[first + n].exact);
        const Four weight = repeat<N>(coefficient(first + n));
        value += weight * repeat<4 / N>(gaussian);
        moment += weight * repeat<4 / N>(gaussian * distance);
      }
    }
    return {value, gaussian_log_slope(moment, Four(0), Four(eta_))};  // it is linear in the distance
  }

 private:
  static constexpr int overlap = has_32_registers ? most_overlap : 2;
  using Wide = Pack<Real, overlap>;

  struct Shift {
    Real exact, even;  // the model's, and the evenly spaced one
    Real tilt;         // the logarithmic slope of the ratio of their Gaussians
    Real scale;
  };

  static constexpr int middle_of(int run) { return (run - 1) / 2; }

  // A run's middle Gaussian may underflow only where all its others are below 1e-8. No ratio may overflow.
  bool has_runs(int run, const std::vector<double>& shifts, double step, double reach) const {
    bool has = shifts.size() % run == 0 && std::sqrt(eta_) * std::abs(step) * run / 2 < 4.9;
    for (int index = 0; index < static_cast<int>(shifts.size()); ++index) {
      const double shift = shifts[index], farthest = std::max(std::abs(shift), std::abs(reach - shift));
      has &= std::abs(shifts.front() + index * step - shift) <= 5e-7;
      has &= index % run != middle_of(run) || std::abs(rate_) * farthest < 125;
    }
    return has;
  }

  template <int Run>
  HWY_NOINLINE void fill_runs(const P* r, int size) {
    constexpr int middle = middle_of(Run);
    const Wide eta(eta_), rate(rate_);
    for (std::size_t first = 0; first < shifts_.size(); first += Run) {
      const Shift* shifts = &shifts_[first];
      Column<Real>* table = &table_[first];
      const Wide shift(shifts[middle].exact);
      for (std::ptrdiff_t index = 0; index < size; index += overlap) {
        const Wide distance = load<overlap>(r + index);
        const auto put = [&](int n, const Wide& value)
                             ANI_LAMBDA { store(corrected(value, distance, shifts[n]), table[n] + index); };
        Wide above = gaussian(distance, shift, eta).value, below = above;
        put(middle, above);
        const Wide up = exp2(rate * (distance - shift)), down = reciprocal(up);
        ANI_UNROLL
        for (int n = middle + 1; n < Run; ++n) put(n, above = above * up);
        ANI_UNROLL
        for (int n = middle - 1; n >= 0; --n) put(n, below = below * down);
      }
    }
  }

  // Rounded to float32, shifts are not quite evenly spaced, which double precision would show.
  ANI_INLINE static Wide corrected(const Wide& value, const Wide& r, const Shift& shift) {
    if constexpr (std::is_same_v<Real, float>) return value;
    const Wide exponent = Wide(shift.tilt) * (r - Wide(shift.even));
    return value + value * exponent * (Wide(1) + Wide(0.5) * exponent);
  }

  Real eta_, rate_;
  int run_ = 1;
  std::vector<Shift> shifts_;
  AlignedArray<Column<Real>> table_;  // [shift]
};

}  // namespace ani::cpu::HWY_NAMESPACE
