// The section terms of a column of angles, at all of the angular term's sections.
#pragma once

#include <cmath>
#include <type_traits>
#include <vector>

#include "ani/cpu/power_fit.h"
#include "ani/cpu/simd/column.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class SectionTable {
 public:
  using P = Pack<Real>;
  using Angles = Angle<Column<Real>>;

  // Sections past the model's last fill the table up to `count`.
  SectionTable(const AngularTerm& term, int count) : zeta_(term.zeta) {
    for (const double section : term.sections)
      sections_.push_back({static_cast<Real>(std::cos(section)), static_cast<Real>(std::sin(section))});
    sections_.resize(count);
    const std::vector<double> fit = fit_section_power(term.zeta, std::is_same_v<Real, float> ? 1e-7 : 1e-14);
    root_.assign(fit.begin(), fit.end());
    values_.grow_to(count);
    slopes_.grow_to(count);
  }

  // [section]
  ANI_INLINE const Column<Real>* values() const { return values_.data(); }
  ANI_INLINE const Column<Real>* slopes() const { return slopes_.data(); }

  // The values, times a weight.
  HWY_NOINLINE void fill_weighted(const Angles& theta, const P* weights, int size) {
    Column<Real>* values = values_.data();
    for_each_term(theta, size,
                  [&](int section, int index, const Sloped<Pack<Real, overlap>>& term) ANI_LAMBDA {
                    store(load<overlap>(weights + index) * term.value, values[section] + index);
                  });
  }

  HWY_NOINLINE void fill_with_slopes(const Angles& theta, int size) {
    Column<Real>* values = values_.data();
    Column<Real>* slopes = slopes_.data();
    for_each_term(theta, size,
                  [&](int section, int index, const Sloped<Pack<Real, overlap>>& term) ANI_LAMBDA {
                    store(term.value, values[section] + index);
                    store(term.slope, slopes[section] + index);
                  });
  }

 private:
  // Packs and sections that go through the long chain of the power in step.
  static constexpr int overlap = most_overlap, together = 2;
  using Wide = Pack<Real, overlap * together>;

  ANI_INLINE static Wide power(const Wide& base, List<Real> root, Real zeta) {
    if (HWY_UNLIKELY(root.size == 0)) return section_power(base, Wide(zeta));
    const Wide x = base - Wide(1);
    Wide result = Wide(root[0]) * x + Wide(root[1]);
    for (int term = 2; term < root.size; ++term) result = result * x + Wide(root[term]);
    ANI_UNROLL
    for (int n = 0; n < power_squarings; ++n) result = result * result;
    return result;
  }

  template <class Visit>
  ANI_INLINE void for_each_term(const Angles& theta, int size, Visit visit) const {
    const List<Real> root = root_;
    const List<Angle<Real>> sections = sections_;
    const Real zeta = zeta_;
    for (int first = 0; first < sections.size; first += together) {
      const auto spread = [&](Real Angle<Real>::*part) ANI_LAMBDA {
        return repeat<overlap>(
            each<Real, together>([&](int n) ANI_LAMBDA { return P(sections[first + n].*part); }));
      };
      const Angle<Wide> section{spread(&Angle<Real>::cos), spread(&Angle<Real>::sin)};
      for (std::ptrdiff_t index = 0; index < size; index += overlap) {
        const Sloped<Wide> base = section_base({cycle<together>(load<overlap>(theta.cos + index)),
                                                cycle<together>(load<overlap>(theta.sin + index))},
                                               section);
        const Sloped<Wide> term = section_term(base, power(base.value, root, zeta), Wide(zeta));
        ANI_UNROLL
        for (int n = 0; n < together; ++n)
          visit(first + n, index,
                {slice<overlap>(term.value, n * overlap), slice<overlap>(term.slope, n * overlap)});
      }
    }
  }

  Real zeta_;
  std::vector<Angle<Real>> sections_;
  std::vector<Real> root_;                      // see power_fit.h
  AlignedArray<Column<Real>> values_, slopes_;  // [section]
};

}  // namespace ani::cpu::HWY_NAMESPACE
