// From the neighbor list to a chunk's edges, each centre's sorted by element.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <vector>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/neighbor_filter.h"

namespace ani::cpu::HWY_NAMESPACE {

// A centre's edges to one element. Those within the angular cutoff come first.
struct EdgeGroup {
  int element;
  int begin, near_end, end;

  ANI_INLINE Span all() const { return {begin, end}; }
  ANI_INLINE Span near() const { return {begin, near_end}; }
};

// Stages read and add zeros past the end of a group, so the arrays have room for one more after the last.
template <class Real>
class ChunkEdges {
 public:
  explicit ChunkEdges(const Model& model)
      : ChunkEdges(model, model.network_cutoff(), model.angular.cutoff.radius) {}
  // For a term without angles. All its edges count as near, which halves the sorting.
  ChunkEdges(const Model& model, double cutoff) : ChunkEdges(model, cutoff, cutoff) {}

  HWY_NOINLINE void find(const Step& step, Chunk& chunk) {
    starts_.assign(1, {0, 0});
    groups_.clear();
    int most = 0;
    for (int row = 0; row < chunk.size; ++row) {
      if (row + 2 < chunk.size) NeighborFilter::prefetch(step.list, chunk.centres[row + 2]);
      const int centre = chunk.centres[row];
      Neighbors found = filter_.find(step, centre);
      if (std::isnan(step.rough_atoms[centre].x)) {
        chunk.status.mark_bad(centre);
        found.count = 0;
      } else if (found.count > most_angular_neighbors && is_crowded(step.atoms, centre, found)) {
        chunk.status.mark_crowded(centre);
        found.count = 0;
      }
      most = std::max(most, found.count);
      const std::size_t room = count() + found.count + most + 4 * lanes<Real>;
      neighbors_.grow_to(room);
      vectors_.grow_to(room);
      gradients_.grow_to(room);
      add_row(found);
      take_vectors(step.atoms, centre, of(row));
      if (found.may_have_collapsed) mark_faults(centre, of(row), chunk.status);
    }
  }

  void clear_gradients() { std::memset(gradients(), 0, (count() + lanes<Real>)*sizeof(Quad<Real>)); }

  ANI_INLINE int rows() const { return static_cast<int>(starts_.size()) - 1; }
  ANI_INLINE int count() const { return starts_.back().edge; }
  ANI_INLINE Span of(int row) const { return {starts_[row].edge, starts_[row + 1].edge}; }
  ANI_INLINE List<EdgeGroup> groups(int row) const {
    return {groups_.data() + starts_[row].group, starts_[row + 1].group - starts_[row].group};
  }

  // Each is [edge]. A quad's last number is zero.
  ANI_INLINE const int* neighbors() const { return neighbors_.data(); }
  ANI_INLINE const Quad<Real>* vectors() const { return vectors_.data(); }
  ANI_INLINE Quad<Real>* gradients() const { return gradients_.data(); }  // dE/d(vector)

  std::size_t memory_bytes() const {
    return total_bytes(filter_, starts_, groups_, neighbors_, vectors_, gradients_);
  }

 private:
  struct Start {
    int edge, group;
  };

  ChunkEdges(const Model& model, double cutoff, double near_cutoff)
      : filter_(cutoff, near_cutoff),
        elements_(model.element_count()),
        angular_cutoff_(model.angular.cutoff.radius),
        has_far_edges_(near_cutoff < cutoff) {}

  // Counts in double, since the filter errs on the side of too many.
  HWY_NOINLINE bool is_crowded(const Atom* atoms, int centre, const Neighbors found) const {
    const Vec3<double> origin = quad_at(&atoms[centre].x).xyz();
    int near = 0;
    for (int index = 0; index < found.count; ++index) {
      const Vec3<double> d = quad_at(&atoms[found.atoms[index]].x).xyz() - origin;
      near += within(dot(d, d), angular_cutoff_) ? 1 : 0;
    }
    return near > most_angular_neighbors;
  }

  // Appends the neighbours, a kind at a time.
  ANI_INLINE void add_row(const Neighbors found) {
    const Tag<int> tag;
    int* neighbors = neighbors_.data();
    std::size_t end = count();
    const auto append_all = [&](int kind) ANI_LAMBDA {
      for (std::ptrdiff_t index = 0; index < found.count; index += lanes<int>) {
        const auto chosen = hn::Eq(hn::Load(tag, found.kinds + index), hn::Set(tag, kind));
        store_chosen(hn::Load(tag, found.atoms + index), chosen, neighbors + end);
        end += hn::CountTrue(tag, chosen);
      }
      return static_cast<int>(end);
    };
    const std::uint32_t present = elements_present(found);
    for (int element = 0; element < elements_; ++element) {
      if ((present >> (element % 32) & 1) == 0) continue;
      const int begin = static_cast<int>(end), near_end = append_all(2 * element);
      const EdgeGroup group{element, begin, near_end,
                            has_far_edges_ ? append_all(2 * element + 1) : near_end};
      if (group.end > group.begin) groups_.push_back(group);
    }
    starts_.push_back({static_cast<int>(end), static_cast<int>(groups_.size())});
  }

  // A bit for each element, modulo 32, that may be among the neighbours.
  ANI_INLINE static std::uint32_t elements_present(const Neighbors found) {
    const Tag<std::uint32_t> tag;
    auto bits = hn::Zero(tag);
    for (std::ptrdiff_t index = 0; index < found.count; index += lanes<int>) {
      const auto elements = hn::ShiftRight<1>(hn::BitCast(tag, hn::Load(Tag<int>(), found.kinds + index)));
      bits = hn::Or(bits, hn::Shl(hn::Set(tag, 1), hn::And(elements, hn::Set(tag, 31))));
    }
    std::uint32_t of_lanes[lanes<int>], present = 0;
    hn::StoreU(bits, tag, of_lanes);
    ANI_UNROLL
    for (const std::uint32_t lane : of_lanes) present |= lane;
    return present;
  }

  // The difference is taken in double, as in edge_vector().
  HWY_NOINLINE void take_vectors(const Atom* atoms, int centre, Span edges) {
    const Quad<double> origin = quad_at(&atoms[centre].x);
    const int* neighbors = neighbors_.data();
    Quad<Real>* vectors = vectors_.data();
    for (std::ptrdiff_t edge = edges.begin; edge < edges.end; ++edge)
      vectors[edge] = Quad<double>{quad_at(&atoms[neighbors[edge]].x).raw - origin.raw}.as<Real>();
  }

  HWY_NOINLINE void mark_faults(int centre, Span edges, Status& status) const {
    for (int edge = edges.begin; edge < edges.end; ++edge) {
      const Vec3<Real> d = vectors_[edge].xyz();
      if (!std::isfinite(dot(d, d))) status.mark_bad(centre);
      if (dot(d, d) < collapse_distance * collapse_distance) status.mark_collapsed(centre, neighbors_[edge]);
    }
  }

  NeighborFilter filter_;
  int elements_;
  double angular_cutoff_;
  bool has_far_edges_;
  std::vector<Start> starts_;  // [row + 1]
  std::vector<EdgeGroup> groups_;
  AlignedArray<int> neighbors_;
  AlignedArray<Quad<Real>> vectors_, gradients_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
