// From the neighbor list to a chunk's edges, each centre's sorted by element.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "ani/cpu/kernels.h"
#include "ani/cpu/simd/matrix.h"
#include "ani/cpu/simd/pack_math.h"
#include "ani/edges.h"

namespace ani::cpu::HWY_NAMESPACE {

// A centre's edges to one element. Those within the angular cutoff come first.
struct EdgeGroup {
  int element;
  int begin, near_end, end;
};

template <class Real>
struct Vectors {
  Real *x, *y, *z;

  ANI_INLINE Vec3<Real> operator[](int index) const { return {x[index], y[index], z[index]}; }
  ANI_INLINE Vec3<Pack<Real>> load_at(int index) const {
    return {load(x + index), load(y + index), load(z + index)};
  }
  ANI_INLINE Vec3<Pack<Real>> broadcast(int index) const {
    return {Pack<Real>(x[index]), Pack<Real>(y[index]), Pack<Real>(z[index])};
  }
  ANI_INLINE void store_at(int index, const Vec3<Pack<Real>>& vector) const {
    store(vector.x, x + index);
    store(vector.y, y + index);
    store(vector.z, z + index);
  }
};

// One centre's edges. A pack may be read from any edge on: what lies past the last one means nothing.
template <class Real>
struct Edges {
  int count;
  List<EdgeGroup> groups;
  const int* neighbors;
  Vectors<Real> direction;
  const Real* r;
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
      : cutoff_(model.cutoff()),
        angular_cutoff_(model.angular.cutoff.radius),
        cursors_(2 * model.elements.size()) {}

  void clear() {
    starts_.assign(1, {0, 0});
    groups_.clear();
  }

  // Appends a row.
  HWY_NOINLINE void add(const Step& step, int centre, Status& status) {
    const int count = filter(step, centre);
    const int first = starts_.back().edge;
    neighbors_.grow_to(first + count + lanes<Real>);
    for (AlignedArray<Real>* array : {&x_, &y_, &z_, &r_}) array->grow_to(first + count + lanes<Real>);
    group(step, centre, count, status);
    place(step, centre, count, first);
    normalise(first, first + count);
    starts_.push_back({round_up(first + count, lanes<Real>), static_cast<int>(groups_.size())});
    counts_.resize(starts_.size() - 1);
    counts_.back() = count;
  }

  ANI_INLINE Edges<Real> operator[](int row) const {
    const Start start = starts_[row];
    return {counts_[row],
            {groups_.data() + start.group, starts_[row + 1].group - start.group},
            &neighbors_[start.edge],
            {&x_[start.edge], &y_[start.edge], &z_[start.edge]},
            &r_[start.edge]};
  }

 private:
  struct Start {
    int edge, group;
  };

  ANI_INLINE static Vec3<double> location(const Atom& atom) { return {atom.x, atom.y, atom.z}; }

  // Keeps the neighbours within the cutoff, with no branch to mispredict.
  HWY_NOINLINE int filter(const Step& step, int centre) {
    const int listed = step.list.counts[centre];
    kept_.grow_to(listed + 1);
    squares_.grow_to(listed + 1);
    keys_.grow_to(listed + 1);
    const bool has_rows = step.list.rows != nullptr;
    const int* entry = has_rows ? step.list.rows[centre] : &step.list.table(centre, 0);
    const std::ptrdiff_t stride = has_rows ? 1 : step.list.table.column_stride;
    const int mask = step.list.index_mask;
    const double cutoff = cutoff_;
    const Atom* atoms = step.atoms;
    const Vec3<double> origin = location(atoms[centre]);
    int* kept = kept_.data();
    double* squares = squares_.data();
    std::ptrdiff_t count = 0;
    for (int slot = 0; slot < listed; ++slot) {
      const int neighbor = entry[slot * stride] & mask;
      const Vec3<double> d = location(atoms[neighbor]) - origin;
      kept[count] = neighbor;
      squares[count] = dot(d, d);
      count += within(dot(d, d), cutoff);
    }
    return static_cast<int>(count);
  }

  // Counts the edges of each element, near and far, and leaves a cursor at the start of each run.
  HWY_NOINLINE void group(const Step& step, int centre, int count, Status& status) {
    std::fill(cursors_.begin(), cursors_.end(), 0);
    for (int edge = 0; edge < count; ++edge) {
      const int key = 2 * step.atoms[kept_[edge]].element + !within(squares_[edge], angular_cutoff_);
      keys_[edge] = key;
      ++cursors_[key];
      if (squares_[edge] < collapse_distance * collapse_distance) status.mark_collapsed(centre, kept_[edge]);
    }
    for (int key = 0, begin = 0; key < static_cast<int>(cursors_.size()); key += 2) {
      const EdgeGroup group{key / 2, begin, begin + cursors_[key], begin + cursors_[key] + cursors_[key + 1]};
      if (group.end > group.begin) groups_.push_back(group);
      cursors_[key] = group.begin;
      cursors_[key + 1] = group.near_end;
      begin = group.end;
    }
  }

  HWY_NOINLINE void place(const Step& step, int centre, int count, int first) {
    const Vec3<double> origin = location(step.atoms[centre]);
    for (int edge = 0; edge < count; ++edge) {
      const int neighbor = kept_[edge];
      const int slot = first + cursors_[keys_[edge]]++;
      const Vec3<double> d = location(step.atoms[neighbor]) - origin;
      neighbors_[slot] = neighbor;
      x_[slot] = static_cast<Real>(d.x);
      y_[slot] = static_cast<Real>(d.y);
      z_[slot] = static_cast<Real>(d.z);
    }
  }

  // Lanes past the end become harmless edges of unit length.
  ANI_INLINE void normalise(int first, int end) {
    using P = Pack<Real>;
    const Vectors<Real> vectors{x_.data(), y_.data(), z_.data()};
    for (int edge = first; edge < end; edge += lanes<Real>) {
      const Mask<Real> real = first_lanes<Real>(end - edge);
      Vec3<P> d = vectors.load_at(edge);
      d = {select(real, d.x, P(1)), keep(real, d.y), keep(real, d.z)};
      const P r = sqrt(dot(d, d));
      store(r, &r_[edge]);
      vectors.store_at(edge, (P(1) / r) * d);
    }
  }

  double cutoff_, angular_cutoff_;

  // Of the centre in hand.
  AlignedArray<int> kept_, keys_;
  AlignedArray<double> squares_;
  std::vector<int> cursors_;  // [element][near, far]

  // Of the chunk.
  std::vector<Start> starts_;  // [row + 1]
  std::vector<int> counts_;    // [row]
  std::vector<EdgeGroup> groups_;
  AlignedArray<int> neighbors_;
  AlignedArray<Real> x_, y_, z_, r_;
};

// The cutoff function of each edge of one centre.
template <class Real>
class CutoffTable {
 public:
  explicit CutoffTable(const Cutoff& cutoff) : cutoff_(cutoff) {}

  template <bool WithSlopes>
  ANI_INLINE void fill(const Edges<Real>& edges) {
    values.grow_to(edges.count + 2 * lanes<Real>);
    slopes.grow_to(edges.count + 2 * lanes<Real>);
    for (int edge = 0; edge < edges.count; edge += lanes<Real>) {
      const Sloped<Pack<Real>> fc = cutoff_function(load(edges.r + edge), cutoff_);
      store(fc.value, &values[edge]);
      if (WithSlopes) store(fc.slope, &slopes[edge]);
    }
  }

  AlignedArray<Real> values, slopes;

 private:
  Cutoff cutoff_;
};

}  // namespace ani::cpu::HWY_NAMESPACE
