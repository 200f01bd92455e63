// The kernels' own order of features, in which every block is whole packs. Padding has zero weights.
#pragma once

#include <algorithm>

#include "ani/cpu/simd/pack.h"
#include "ani/model.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
struct PackedLayout : FeatureLayout {
  int shifts;    // angular, padded
  int sections;  // padded

  explicit PackedLayout(const Model& model)
      : FeatureLayout(model.layout()),
        shifts(round_up(static_cast<int>(model.angular.shifts.size()), 4)),
        sections(round_up(static_cast<int>(model.angular.sections.size()), 4)) {
    radial_width = round_up(radial_width, std::max(8, lanes<Real>));
    angular_width = shifts * sections;
  }

  // Within an angular block: four sections at all the shifts, then the next four.
  ANI_INLINE int angular_column(int shift, int section) const {
    return section / 4 * 4 * shifts + shift * 4 + section % 4;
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
