// The kernels' own order of features, in which every block is whole packs. Padding has zero weights.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/pack.h"
#include "ani/model.h"

namespace ani::cpu::HWY_NAMESPACE {

// Gaussians are made for a run of shifts at a time.
inline constexpr int short_run = 4;
inline constexpr int long_run = 8;

template <class Real>
inline constexpr int radial_multiple = std::max(long_run, lanes<Real>);

// One pack of angular features is a few shifts times a few sections, the section running fastest.
template <class Real>
inline constexpr int pack_sections = std::min(4, lanes<Real>);
template <class Real>
inline constexpr int pack_shifts = lanes<Real> / pack_sections<Real>;

template <class Real>
struct PackedLayout : FeatureLayout {
  int shifts;    // angular, padded
  int sections;  // padded

  explicit PackedLayout(const Model& model)
      : FeatureLayout(model.layout()),
        shifts(round_up(static_cast<int>(model.angular.shifts.size()), short_run)),
        sections(round_up(static_cast<int>(model.angular.sections.size()), pack_sections<Real>)) {
    radial_width = round_up(radial_width, radial_multiple<Real>);
    angular_width = shifts * sections;
  }

  // Within an angular block.
  ANI_INLINE int angular_column(int shift, int section) const {
    constexpr int group = pack_sections<Real>;
    return section / group * group * shifts + shift * group + section % group;
  }

  // [the model's feature]
  std::vector<int> columns(const Model& model) const {
    const FeatureLayout plain = model.layout();
    const int plain_sections = static_cast<int>(model.angular.sections.size());
    std::vector<int> result;
    for (int block = 0; block < block_count(); ++block) {
      for (int index = 0; index < plain.width(block); ++index) {
        const int column =
            block < elements ? index : angular_column(index / plain_sections, index % plain_sections);
        result.push_back(offset(block) + column);
      }
    }
    return result;
  }
};

}  // namespace ani::cpu::HWY_NAMESPACE
