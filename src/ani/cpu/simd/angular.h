// Angular features and their gradients. A pack holds several triples of one pair of elements.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "ani/cpu/simd/block_rows.h"
#include "ani/cpu/simd/gaussian_series.h"
#include "ani/cpu/simd/packed_layout.h"
#include "ani/cpu/simd/triples.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class AngularStage {
 public:
  explicit AngularStage(const Model& model)
      : layout_(model),
        zeta_(model.angular.zeta),
        gaussians_(model.angular.shifts, model.angular.eta, model.angular.cutoff.radius),
        triples_(model) {
    for (const double section : model.angular.sections) {
      section_cos_.push_back(static_cast<Real>(std::cos(section)));
      section_sin_.push_back(static_cast<Real>(std::sin(section)));
    }
    section_cos_.resize(layout_.sections);
    section_sin_.resize(layout_.sections);
  }

  void clear() { triples_.clear(); }

  // Rows come in order. Their triples and powers are kept for backward().
  HWY_NOINLINE void forward(const Edges<Real>& edges, int row, BlockRows<Real>& blocks, Real* features) {
    triples_.gather(edges);
    const Span triples = triples_.span(row);
    powers_.grow_to(static_cast<std::size_t>(triples.end + lanes<Real> + prefetch_distance) *
                    layout_.sections);
    factors_.grow_to(static_cast<std::size_t>(triples.end - triples.begin + lanes<Real>) * factor_count());
    tabulate_sections(triples);
    tabulate_shifts(triples);
    for (const TripleBlock& block : triples_.blocks(row)) {
      sum_block({block.begin - triples.begin, block.end - triples.begin},
                features + blocks.add(block.feature_block, row));
    }
  }

  HWY_NOINLINE void backward(const Edges<Real>& edges, int row, const Real* by_features,
                             const EdgeSlopes<Real>& slopes) {
    const TripleSlopes<Real> triple_slopes = triples_.room_for_slopes(row);
    tabulate_shifts(triples_.span(row));
    for (const TripleBlock& block : triples_.blocks(row)) {
      const Real* by_block = by_features + layout_.offset(block.feature_block);
      for (int section = 0; section < layout_.sections; section += group)
        differentiate(block, section, by_block + section * layout_.shifts, triple_slopes);
    }
    triples_.scatter(edges, row, triple_slopes, slopes);
  }

 private:
  using P = Pack<Real>;
  static constexpr int group = pack_sections<Real>;
  static constexpr int overlap = has_32_registers ? 2 : 1;
  static constexpr int prefetch_distance = 160;  // triples
  using Group = Pack<Real, group>;               // a pack of triples at a group of sections

  ANI_INLINE std::ptrdiff_t factor_count() const { return layout_.sections + layout_.shifts; }
  ANI_INLINE Real* powers(int triple, int section) const {
    return &powers_[static_cast<std::ptrdiff_t>(triple) * layout_.sections + section * lanes<Real>];
  }

  // A group of sections, once for each of several packs of triples.
  template <int Packs>
  ANI_INLINE Angle<Pack<Real, Packs * group>> sections_from(int first) const {
    return {cycle<Packs>(broadcast<group>(&section_cos_[first])),
            cycle<Packs>(broadcast<group>(&section_sin_[first]))};
  }

  template <int Packs>
  ANI_INLINE static Angle<Pack<Real, Packs * group>> angles(const Real* cosines) {
    const Angle<Pack<Real, Packs>> theta = damped_angle(load<Packs>(cosines));
    return {repeat<group>(theta.cos), repeat<group>(theta.sin)};
  }

  // A feature is a sum over triples of one section's factor times one shift's.

  // The power is a long chain of operations, so several packs go at once. The last may be past the end.
  HWY_NOINLINE void tabulate_sections(Span triples) {
    using Wide = Pack<Real, overlap * group>;
    const Real *cosine = triples_.arrays().cosine, *weight = triples_.arrays().weight;
    const Wide zeta(zeta_);
    const std::ptrdiff_t factors_stride = factor_count() * lanes<Real>,
                         powers_stride = layout_.sections * lanes<Real>;
    for (int section = 0; section < layout_.sections; section += group) {
      const Angle<Wide> sections = sections_from<overlap>(section);
      Real* factors = &factors_[section * lanes<Real>];
      Real* kept_powers = powers(triples.begin, section);
      for (int triple = triples.begin; triple < triples.end; triple += overlap * lanes<Real>) {
        const Sloped<Wide> base = section_base(angles<overlap>(cosine + triple), sections);
        const Wide power = section_power(base.value, zeta);
        const Wide term =
            repeat<group>(load<overlap>(weight + triple)) * section_term(base, power, zeta).value;
        ANI_UNROLL
        for (int pack = 0; pack < overlap; ++pack, factors += factors_stride, kept_powers += powers_stride) {
          store(slice<group>(power, pack * group), kept_powers);
          store(slice<group>(term, pack * group), factors);
        }
      }
    }
  }

  ANI_INLINE void tabulate_shifts(Span triples) {
    layout_.shifts % long_run == 0 ? tabulate_runs<long_run>(triples) : tabulate_runs<short_run>(triples);
  }

  template <int Run>
  HWY_NOINLINE void tabulate_runs(Span triples) {
    const Real* mean_r = triples_.arrays().mean_r;
    const std::ptrdiff_t stride = factor_count() * lanes<Real>;
    for (int shift = 0; shift < layout_.shifts; shift += Run) {
      Real* factors = &factors_[(layout_.sections + shift) * lanes<Real>];
      for (int triple = triples.begin; triple < triples.end; triple += lanes<Real>, factors += stride) {
        store(gaussians_.template values<Run>(load(mean_r + triple), shift, P(1)), factors);
      }
    }
  }

  // A crowded block is summed in parts, since one long sum would lose digits in single precision.
  HWY_NOINLINE void sum_block(Span triples, Real* features) const {
    constexpr int part = 256 * lanes<Real>;
    for (int first = triples.begin; first < triples.end; first += part) {
      sum_products({first, std::min(first + part, triples.end)}, features, first > triples.begin);
    }
  }

  ANI_INLINE void sum_products(Span triples, Real* features, bool add) const {
    const Real* begin = &factors_[triples.begin * factor_count()];
    const Real* end = &factors_[triples.end * factor_count()];
    for (int section = 0; section < layout_.sections; section += group) {
      for (int shift = 0; shift < layout_.shifts; shift += pack_shifts<Real>) {
        Pack<Real, lanes<Real>> totals(0);
        for (const Real* factors = begin; factors != end; factors += factor_count() * lanes<Real>) {
          const Group of_sections = load<group>(factors + section * lanes<Real>);
          const auto of_shifts = load<pack_shifts<Real>>(factors + (layout_.sections + shift) * lanes<Real>);
          totals += cycle<pack_shifts<Real>>(of_sections) * repeat<group>(of_shifts);
        }
        Real* target = features + layout_.angular_column(shift, section);
        store(add ? load(target) + sums(totals) : sums(totals), target);
      }
    }
  }

  // The sum over shifts of dE/dG times the Gaussian, for a group of sections.
  ANI_INLINE Sloped<Group> sum_over_shifts(const P& r, const Real* gaussians, const Real* by_group) const {
    Group value(0), slope(0);
    for (std::ptrdiff_t first = 0; first < layout_.shifts; first += short_run) {
      ANI_UNROLL
      for (int n = 0; n < short_run; ++n) {
        const P gaussian = load(gaussians + (first + n) * lanes<Real>);
        const Group by_feature = broadcast<group>(by_group + (first + n) * group);
        value += by_feature * repeat<group>(gaussian);
        slope += by_feature * repeat<group>(gaussian * gaussians_.template log_slopes<1>(r, first + n));
      }
    }
    return {value, slope};
  }

  // One group of sections' share of the slopes of a block's triples.
  HWY_NOINLINE void differentiate(const TripleBlock block, int section, const Real* by_group,
                                  const TripleSlopes<Real> slopes) const {
    const TripleArrays<Real> arrays = triples_.arrays();
    const Angle<Group> sections = sections_from<1>(section);
    const auto put = [section](const P& slope, Real* target)
                         ANI_LAMBDA { section == 0 ? store(slope, target) : add_to(target, slope); };
    for (int triple = block.begin; triple < block.end; triple += lanes<Real>) {
      prefetch(triple + prefetch_distance, section);
      const std::ptrdiff_t index = triple - slopes.first;
      const Angle<Group> theta = angles<1>(arrays.cosine + triple);
      const Sloped<Group> base = section_base(theta, sections);
      const Real* gaussians = &factors_[index * factor_count() + layout_.sections * lanes<Real>];
      const Sloped<Group> shifts = sum_over_shifts(load(arrays.mean_r + triple), gaussians, by_group);
      const Sloped<Group> term = section_term(base, load<group>(powers(triple, section)), Group(zeta_));
      const P weight = load(arrays.weight + triple);
      put(weight * inner(term.slope, shifts.value), slopes.by_cosine + index);
      put(P(0.5) * weight * inner(term.value, shifts.slope), slopes.by_r + index);
      put(P(angular_factor) * inner(term.value, shifts.value), slopes.by_cutoffs + index);
    }
  }

  // The networks have pushed what forward() kept out of the cache.
  ANI_INLINE void prefetch(int triple, int section) const {
    const TripleArrays<Real> arrays = triples_.arrays();
    __builtin_prefetch(arrays.cosine + triple);
    __builtin_prefetch(arrays.mean_r + triple);
    __builtin_prefetch(arrays.weight + triple);
    ANI_UNROLL
    for (std::size_t at = 0; at < group * lanes<Real>; at += cache_line / sizeof(Real))
      __builtin_prefetch(powers(triple, section) + at);
  }

  PackedLayout<Real> layout_;
  Real zeta_;
  GaussianSeries<Real> gaussians_;
  std::vector<Real> section_cos_, section_sin_;
  Triples<Real> triples_;
  AlignedArray<Real> powers_;   // [the chunk's pack of triples][section][lane]
  AlignedArray<Real> factors_;  // [the centre's pack of triples][sections, then shifts][lane]
};

}  // namespace ani::cpu::HWY_NAMESPACE
