#pragma once

#include <cmath>
#include <vector>

#include "ani/gpu/angular_terms.h"

namespace ani::cuda {

// One instruction in place of twenty. Its error, 2^-22, is near the rounding of the base that it is used on.
#ifdef __CUDACC__
ANI_INLINE float quick_log2(float x) {
#ifdef __CUDA_ARCH__
  return __log2f(x);
#else
  return log2f(x);
#endif
}
#else
float quick_log2(float x);  // the emulator's
#endif

// The tensor path's angular terms (see gpu/angular_terms.h), for the shapes of the published models. Their
// loops unroll, and their constants travel in the kernel's arguments, where an instruction reads them at no
// cost.
template <int shift_quads, int section_quads>
class FixedAngularTerms {
 public:
  using Model = gpu::Featurizer<float>;

  static bool fits(const Model& model) {
    return model.shift_count == 4 * shift_quads && model.section_count == 4 * section_quads;
  }

  FixedAngularTerms(const std::vector<float>& shifts, const std::vector<Angle<float>>& sections) {
    for (int i = 0; i < 4 * shift_quads; ++i) shifts_[i / 4].at[i % 4] = shifts[i];
    for (int i = 0; i < 4 * section_quads; ++i) sections_[i / 4].at[i % 4] = sections[i];
  }

  ANI_INLINE int shift_count(const Model& /*model*/) const { return 4 * shift_quads; }
  ANI_INLINE int section_count(const Model& /*model*/) const { return 4 * section_quads; }
  ANI_INLINE gpu::Quad<float> shifts(const Model& /*model*/, int first) const { return shifts_[first / 4]; }
  ANI_INLINE gpu::Quad<Angle<float>> sections(const Model& /*model*/, int first) const {
    return sections_[first / 4];
  }

  ANI_INLINE Sloped<float> section(const Angle<float>& theta, const Angle<float>& section, float zeta) const {
    const Sloped<float> base = section_base(theta, section);
    return section_term(base, exp2((zeta - 1) * quick_log2(fmaxf(base.value, 1e-30F))), zeta);
  }

 private:
  gpu::Quad<float> shifts_[shift_quads];
  gpu::Quad<Angle<float>> sections_[section_quads];
};

}  // namespace ani::cuda
