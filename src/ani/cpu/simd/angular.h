// Angular features and their gradients. A pack holds one shift or section of several triples.
#pragma once

#include <cmath>
#include <vector>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/packed_layout.h"
#include "ani/cpu/simd/triples.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class AngularStage {
 public:
  explicit AngularStage(const Model& model)
      : layout_(model),
        eta_(model.angular.eta),
        zeta_(model.angular.zeta),
        shifts_(model.angular.shifts.begin(), model.angular.shifts.end()),
        triples_(model) {
    for (const double section : model.angular.sections) {
      sections_.push_back({static_cast<Real>(std::cos(section)), static_cast<Real>(std::sin(section))});
    }
    shifts_.resize(layout_.shifts);
    sections_.resize(layout_.sections);
  }

  HWY_NOINLINE void forward(const Edges<Real>& edges, int row, BlockRows<Real>& blocks, Real* features) {
    triples_.template gather<false>(edges);
    tabulate_factors();
    for (const TripleBlock& block : triples_.blocks) {
      sum_block(block, features + blocks.add(block.feature_block, row));
    }
  }

  HWY_NOINLINE void backward(const Edges<Real>& edges, const Real* by_features,
                             const EdgeSlopes<Real>& slopes) {
    triples_.template gather<true>(edges);
    for (const TripleBlock& block : triples_.blocks) {
      const Real* by_block = by_features + layout_.offset(block.feature_block);
      for (int triple = block.begin; triple < block.end; triple += lanes<Real>)
        differentiate(triple, by_block);
    }
    triples_.scatter(edges, slopes);
  }

 private:
  using P = Pack<Real>;
  static constexpr int group_sections = pack_sections<Real>;
  static constexpr int group_shifts = pack_shifts<Real>;

  ANI_INLINE Angle<P> section(int index) const { return {P(sections_[index].cos), P(sections_[index].sin)}; }
  ANI_INLINE int factor_count() const { return layout_.sections + layout_.shifts; }

  // A feature is a sum over triples of one section's factor times one shift's.
  HWY_NOINLINE void tabulate_factors() {
    const int packs = triples_.size() / lanes<Real>;
    const int sections = layout_.sections, shifts = layout_.shifts;
    factors_.grow_to(static_cast<std::size_t>(packs) * factor_count());
    const P eta(eta_), zeta(zeta_);
    P* factor = factors_.data();
    for (int triple = 0; triple < packs * lanes<Real>; triple += lanes<Real>) {
      const Angle<P> theta = damped_angle(load(&triples_.cosine[triple]));
      const P r = load(&triples_.mean_r[triple]);
      const P weight = load(&triples_.weight[triple]);
      for (int first = 0; first < sections; first += group_sections) {
        ANI_UNROLL
        for (int z = 0; z < group_sections; ++z) {
          *factor++ = weight * section_term(theta, section(first + z), zeta).value;
        }
      }
      for (int shift = 0; shift < shifts; ++shift) *factor++ = gaussian(r, P(shifts_[shift]), eta).value;
    }
  }

  // A crowded block is summed in runs, since one long sum would lose digits in single precision.
  HWY_NOINLINE void sum_block(const TripleBlock& block, Real* features) const {
    constexpr int run = 256 * lanes<Real>;
    for (int first = block.begin; first < block.end; first += run) {
      sum_products({first, std::min(first + run, block.end)}, features, first > block.begin);
    }
  }

  ANI_INLINE void sum_products(Span triples, Real* features, bool add) const {
    const std::ptrdiff_t stride = factor_count();
    const P* begin = &factors_[triples.begin / lanes<Real> * stride];
    const P* end = &factors_[triples.end / lanes<Real> * stride];
    for (int section = 0; section < layout_.sections; section += group_sections) {
      for (int shift = 0; shift < layout_.shifts; shift += group_shifts) {
        P totals[lanes<Real>]{};
        for (const P* factors = begin; factors != end; factors += stride) {
          const P* of_sections = factors + section;
          const P* of_shifts = factors + layout_.sections + shift;
          ANI_UNROLL
          for (int lane = 0; lane < lanes<Real>; ++lane) {
            totals[lane] += of_sections[lane % group_sections] * of_shifts[lane / group_sections];
          }
        }
        Real* target = features + layout_.angular_column(shift, section);
        store(add ? load(target) + sums(totals) : sums(totals), target);
      }
    }
  }

  // Replaces a pack of triples with their gradients.
  ANI_INLINE void differentiate(int triple, const Real* by_block) {
    const Angle<P> theta = damped_angle(load(&triples_.cosine[triple]));
    const P r = load(&triples_.mean_r[triple]);
    const P weight = load(&triples_.weight[triple]);
    P by_cosine{}, by_r{}, by_weight{};
    for (int first = 0; first < layout_.sections; first += group_sections) {
      Sloped<P> over_shifts[group_sections]{};
      const Real* by_feature = by_block + layout_.angular_column(0, first);
      for (int shift = 0; shift < layout_.shifts; ++shift, by_feature += group_sections) {
        const Sloped<P> g = gaussian(r, P(shifts_[shift]), P(eta_));
        ANI_UNROLL
        for (int z = 0; z < group_sections; ++z) {
          over_shifts[z].value += P(by_feature[z]) * g.value;
          over_shifts[z].slope += P(by_feature[z]) * g.slope;
        }
      }
      ANI_UNROLL
      for (int z = 0; z < group_sections; ++z) {
        const Sloped<P> term = section_term(theta, section(first + z), P(zeta_));
        by_cosine += term.slope * over_shifts[z].value;
        by_r += term.value * over_shifts[z].slope;
        by_weight += term.value * over_shifts[z].value;
      }
    }
    store(weight * by_cosine, &triples_.cosine[triple]);
    store(weight * by_r, &triples_.mean_r[triple]);
    store(by_weight, &triples_.weight[triple]);
  }

  PackedLayout<Real> layout_;
  Real eta_, zeta_;
  std::vector<Real> shifts_;
  std::vector<Angle<Real>> sections_;
  Triples<Real> triples_;
  AlignedArray<P> factors_;  // [pack of triples][sections, then shifts]
};

}  // namespace ani::cpu::HWY_NAMESPACE
