// From the neighbor list to a chunk's edges, each centre's sorted by element.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/neighbor_filter.h"
#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
struct Vectors {
  Real *x, *y, *z;

  ANI_INLINE Vec3<Real> operator[](int index) const { return {x[index], y[index], z[index]}; }
  template <int N = 1>
  ANI_INLINE Vec3<Pack<Real, N>> load_at(int index) const {
    return {load<N>(x + index), load<N>(y + index), load<N>(z + index)};
  }
  ANI_INLINE Vec3<Pack<Real>> broadcast(std::ptrdiff_t index) const {
    return {Pack<Real>(x[index]), Pack<Real>(y[index]), Pack<Real>(z[index])};
  }
  template <int N>
  ANI_INLINE void store_at(int index, const Vec3<Pack<Real, N>>& vector) const {
    store(vector.x, x + index);
    store(vector.y, y + index);
    store(vector.z, z + index);
  }
};

template <class Real>
ANI_INLINE Vec3<Pack<Real>> keep(const Mask<Real>& mask, const Vec3<Pack<Real>>& vector) {
  return {keep(mask, vector.x), keep(mask, vector.y), keep(mask, vector.z)};
}

// One centre's edges. A pack may be read from any edge on: what lies past the last one means nothing.
template <class Real>
struct Edges {
  int count;
  List<EdgeGroup> groups;
  int* neighbors;
  Vectors<Real> direction;
  Real* r;
  Sloped<Real*> radial_fc, angular_fc;
};

// dE/dr and dE/d(direction) of one centre's edges.
template <class Real>
struct EdgeSlopes {
  Real* by_distance;
  Vectors<Real> by_direction;
};

template <class Real>
class EdgeStage {
 public:
  explicit EdgeStage(const Model& model)
      : radial_cutoff_(model.radial.cutoff), angular_cutoff_(model.angular.cutoff), filter_(model) {}

  void clear() {
    rows_.clear();
    groups_.clear();
    used_ = 0;
  }

  // Appends a row.
  HWY_NOINLINE void add(const Step& step, int centre, Status& status) {
    const int first_group = static_cast<int>(groups_.size());
    const List<std::int64_t> tags = filter_.find(step, centre, groups_);
    rows_.push_back({used_, tags.size, {first_group, static_cast<int>(groups_.size())}});
    used_ += stride(tags.size);
    neighbors_.grow_to(used_);
    values_.grow_to(arrays * used_ + lanes<Real>);

    const Edges<Real> edges = (*this)[static_cast<int>(rows_.size()) - 1];
    store_vectors(step.atoms, centre, tags, edges);
    if (!normalise(edges)) mark_collapsed(edges, centre, status);
    store_cutoffs(edges, radial_cutoff_, edges.radial_fc);
    store_cutoffs(edges, angular_cutoff_, edges.angular_fc);
  }

  // A row's arrays lie one after another.
  ANI_INLINE Edges<Real> operator[](int index) const {
    const Row row = rows_[index];
    const Matrix<Real> array{&values_[arrays * row.first], stride(row.count)};
    return {row.count,
            {groups_.data() + row.groups.begin, row.groups.end - row.groups.begin},
            &neighbors_[row.first],
            {array[0], array[1], array[2]},
            array[3],
            {array[4], array[5]},
            {array[6], array[7]}};
  }

  ANI_INLINE void prefetch(int index) const {
    const Row row = rows_[index];
    prefetch_array(&values_[arrays * row.first], arrays * stride(row.count));
    prefetch_array(&neighbors_[row.first], row.count);
  }

 private:
  using P = Pack<Real, 2>;  // two at a time, to overlap the square roots and the polynomials
  static constexpr int width = 2 * lanes<Real>;
  static constexpr int arrays = 8;

  struct Row {
    std::ptrdiff_t first;
    int count;
    Span groups;
  };

  ANI_INLINE static int stride(int count) { return round_up(count, width); }

  ANI_INLINE static void store_vectors(const Atom* atoms, int centre, List<std::int64_t> tags,
                                       const Edges<Real>& edges) {
    const Vec3<Pack<double>> origin = location(atoms[centre]);
    for (int edge = 0; edge < tags.size; edge += lanes<double>) {
      store_indices(&tags[edge], edges.neighbors + edge);
      const Vec3<Pack<double>> d =
          load_atoms([&](int lane) ANI_LAMBDA { return atoms + index_of(tags[edge + lane]); }).position -
          origin;
      store_as(d.x, edges.direction.x + edge);
      store_as(d.y, edges.direction.y + edge);
      store_as(d.z, edges.direction.z + edge);
    }
  }

  // Edges past the last get a harmless unit length. Returns whether all neighbours are beyond the collapse
  // distance.
  ANI_INLINE static bool normalise(const Edges<Real>& edges) {
    bool all_apart = true;
    for (int edge = 0; edge < edges.count; edge += width) {
      const auto real = first_lanes<Real, 2>(edges.count - edge);
      Vec3<P> d = edges.direction.template load_at<2>(edge);
      d = {select(real, d.x, P(1)), select(real, d.y, P(0)), select(real, d.z, P(0))};
      const P r = sqrt(dot(d, d));
      all_apart &= all(r > P(collapse_distance));
      store(r, edges.r + edge);
      edges.direction.store_at(edge, (P(1) / r) * d);
    }
    return all_apart;
  }

  ANI_INLINE static void store_cutoffs(const Edges<Real>& edges, const Cutoff cutoff,
                                       const Sloped<Real*> table) {
    for (int edge = 0; edge < edges.count; edge += width) {
      const Sloped<P> fc = cutoff_function(load<2>(edges.r + edge), cutoff);
      store(fc.value, table.value + edge);
      store(fc.slope, table.slope + edge);
    }
  }

  static void mark_collapsed(const Edges<Real>& edges, int centre, Status& status) {
    for (int edge = 0; edge < edges.count; ++edge) {
      if (edges.r[edge] < collapse_distance) status.mark_collapsed(centre, edges.neighbors[edge]);
    }
  }

  Cutoff radial_cutoff_, angular_cutoff_;
  NeighborFilter filter_;
  std::vector<Row> rows_;
  std::vector<EdgeGroup> groups_;
  std::ptrdiff_t used_ = 0;
  AlignedArray<int> neighbors_;
  AlignedArray<Real> values_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
