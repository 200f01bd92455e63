// The optional pair repulsion. A pack holds several edges to one element.
#pragma once

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

// Returns a centre's repulsion in hartree, and adds `weight` times its gradients to the edges'.
template <class Real>
HWY_NOINLINE double repulsion(const Model& model, int element, double weight, const ChunkEdges<Real>& edges,
                              int row) {
  using P = Pack<Real>;
  P energy(0);
  for (const EdgeGroup& group : edges.groups(row)) {
    const RepulsionPair pair = model.repulsion->pairs[element * model.element_count() + group.element];
    for (int edge = group.begin; edge < group.end; edge += lanes<Real>) {
      const Mask<Real> in_group = first_lanes<Real>(group.end - edge);
      const Vec3<P> d = load_vectors(edges.vectors() + edge);
      const P r = sqrt(dot(d, d));
      const Sloped<P> term = half_repulsion(r, pair, model.repulsion->cutoff);
      energy += keep(in_group, term.value);
      add_vectors(keep(in_group, (P(weight) * term.slope / r) * d),
                  [&](int lane) ANI_LAMBDA { return edges.gradients() + edge + lane; });
    }
  }
  return sum(energy);
}

}  // namespace ani::cpu::HWY_NAMESPACE
