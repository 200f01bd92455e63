// The optional pair repulsion. A pack holds several edges to one element.
#pragma once

#include "ani/cpu/simd/chunk_edges.h"
#include "ani/cpu/simd/lane_sums.h"
#include "ani/units.h"

namespace ani::cpu::HWY_NAMESPACE {

// Returns a centre's repulsion in hartree. Adds its slopes, in kcal/mol/A, to by_distance unless that is
// null.
template <class Real>
HWY_NOINLINE double repulsion(const Model& model, int element, const Edges<Real>& edges, Real* by_distance) {
  using P = Pack<Real>;
  P energy(0);
  for (const EdgeGroup& group : edges.groups) {
    const RepulsionPair pair = model.repulsion->pairs[element * model.element_count() + group.element];
    for (int edge = group.begin; edge < group.end; edge += lanes<Real>) {
      const Mask<Real> in_group = first_lanes<Real>(group.end - edge);
      const P r = load(edges.r + edge);
      const Sloped<P> term = half_repulsion(r, pair) * cutoff_function(r, model.repulsion->cutoff);
      energy += keep(in_group, term.value);
      if (by_distance != nullptr)
        add_to(by_distance + edge, keep(in_group, P(kcal_per_hartree) * term.slope));
    }
  }
  return sum(energy);
}

}  // namespace ani::cpu::HWY_NAMESPACE
