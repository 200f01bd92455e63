#pragma once

#include "ani/gpu/packed_model.h"
#include "ani/gpu/team.h"

namespace ani::gpu {

// How the stages reach the angular term's constants, four at a time. This serves any model. A back end may
// have others, for shapes that it knows when it is compiled.
template <class T>
struct AnyAngularTerms {
  ANI_INLINE int shift_count(const Featurizer<T>& model) const { return model.shift_count; }
  ANI_INLINE int section_count(const Featurizer<T>& model) const { return model.section_count; }

  ANI_INLINE Quad<T> shifts(const Featurizer<T>& model, int first) const {
    return quad_at(model.angular_shifts + first);
  }
  ANI_INLINE Quad<Angle<T>> sections(const Featurizer<T>& model, int first) const {
    return quad_at(model.sections + first);
  }

  ANI_INLINE Sloped<T> section(const Angle<T>& theta, const Angle<T>& section, T zeta) const {
    return section_term(theta, section, zeta);
  }
};

}  // namespace ani::gpu
