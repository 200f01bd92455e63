// The dispersion's three sweeps. A pack holds several edges to one element.
#pragma once

#include "ani/cpu/simd/forces.h"
#include "ani/cpu/simd/pack_math.h"
#include "ani/dispersion.h"
#include "ani/units.h"

namespace ani::cpu::HWY_NAMESPACE {

// What all threads know of the atoms.
template <class Real>
struct Coordination {
  // Two quads. The first is enough for an element with few references.
  struct alignas(8 * sizeof(Real)) PaddedBlend : Blend<Real> {};
  static constexpr int few_references = 3;

  AlignedArray<double> numbers;      // [atom]
  AlignedArray<PaddedBlend> blends;  // [atom]
};

template <class Real>
class DispersionWorker {
 public:
  DispersionWorker(const Model& model, Coordination<Real>& atoms)
      : term_(*model.dispersion), atoms_(atoms), edges_(model, term_.cutoff.radius) {}

  HWY_NOINLINE void count_bonds(const Step& step, const Chunk& chunk) {
    for (int first = 0; first < chunk.size; first += piece_size) {
      find_edges(step, chunk, first);
      for (int row = 0; row < piece_.size; ++row) atoms_.numbers[piece_.centres[row]] = count_row(row);
    }
  }

  HWY_NOINLINE void add(const Step& step, Chunk& chunk, SumsWriter& sums) {
    const Request& request = step.request;
    for (int first = 0; first < chunk.size; first += piece_size) {
      find_edges(step, chunk, first);
      for (AlignedArray<Real>* array : {&by_distance_, &by_coordination_, &count_slopes_})
        array->grow_to(edges_.count() + lanes<Real>);
      for (int row = 0; row < piece_.size; ++row) {
        const double energy = add_row(step, row, sums);
        if (!std::isfinite(energy)) piece_.status.mark_bad(piece_.centres[row]);
        chunk.dispersion += energy;
        if (request.atom_energies)
          step.atom_energies[piece_.centres[row]] += request.scale * request.weight_of_dispersion() * energy;
      }
      if (request.needs_gradients()) tally(step, edges_, piece_, sums);
      for (int c = 0; c < virial_size; ++c) chunk.virial[c] += piece_.virial[c];
      chunk.status.merge(piece_.status);
    }
  }

  std::size_t memory_bytes() const {
    return total_bytes(edges_, by_distance_, by_coordination_, count_slopes_);
  }

 private:
  using P = Pack<Real>;

  // A whole chunk's edges would push the networks' weights out of the second cache.
  static constexpr int piece_size = 8;

  struct Sums {
    P energy, by_coordination;
  };

  void find_edges(const Step& step, const Chunk& chunk, int first) {
    piece_ = {};
    piece_.element = chunk.element;
    piece_.centres = chunk.centres + first;
    piece_.size = std::min(piece_size, chunk.size - first);
    edges_.find(step, piece_);
  }

  ANI_INLINE double radii(const EdgeGroup& group) const {
    return term_.elements[piece_.element].radius + term_.elements[group.element].radius;
  }

  ANI_INLINE P length(int edge) const {
    const Vec3<P> d = load_vectors(edges_.vectors() + edge);
    return sqrt(dot(d, d));
  }

  HWY_NOINLINE double count_row(int row) const {
    const double cutoff = term_.cutoff.radius;
    P total(0);
    for (const EdgeGroup& group : edges_.groups(row)) {
      const double reach = radii(group);
      for (int edge = group.begin; edge < group.end; edge += lanes<Real>)
        total += keep(first_lanes<Real>(group.end - edge), bond_count(length(edge), reach, cutoff).value);
    }
    return sum(total);
  }

  // Returns the centre's energy in kcal/mol, and writes its edges' weighted gradients.
  HWY_NOINLINE double add_row(const Step& step, int row, SumsWriter& sums) {
    constexpr int few = Coordination<Real>::few_references;
    Sums totals{P(0), P(0)};
    for (const EdgeGroup& group : edges_.groups(row)) {
      if (term_.elements[group.element].reference_count <= few) {
        add_group<few>(piece_.centres[row], group, totals);
      } else {
        add_group<most_references>(piece_.centres[row], group, totals);
      }
    }
    const double weight = kcal_per_hartree * step.request.weight_of_dispersion();
    if (step.request.needs_gradients()) write_gradients(row, weight, 2 * sum(totals.by_coordination));
    if (step.request.centroid_virials) add_moment(step, row, weight, sums);
    return kcal_per_hartree * sum(totals.energy);
  }

  // Lanes past a group's end read atoms that were listed once, so their blends exist.
  template <int References>
  ANI_INLINE Blend<P> load_blends(int edge) const {
    const int* neighbors = edges_.neighbors() + edge;
    const auto* blends = atoms_.blends.data();
    const auto quads = [&](int first) ANI_LAMBDA {
      return load_quads<Real>([&](int lane) ANI_LAMBDA {
        return reinterpret_cast<const Real*>(blends + neighbors[lane]) + first;
      });
    };
    const Pack<Real, 4> low = quads(0);
    const Pack<Real, 4> high = References > Coordination<Real>::few_references ? quads(4) : low;
    return {low[0], {low[1], low[2], low[3], high[0], high[1]}};
  }

  template <int References>
  HWY_NOINLINE void add_group(int centre, const EdgeGroup group, Sums& totals) {
    const DispersionPair& pair = term_.pairs[piece_.element * term_.elements.size() + group.element];
    const PairBlend<Real> own =
        blend_pair<Real>(term_.elements[piece_.element], atoms_.numbers[centre], atoms_.blends[centre], pair);
    const DispersionPair shape{pair.sixth, pair.eighth, pair.damping};
    const Cutoff cutoff = term_.cutoff;
    const double reach = radii(group);
    Sums sums = totals;
    for (int edge = group.begin; edge < group.end; edge += lanes<Real>) {
      const Mask<Real> in_group = first_lanes<Real>(group.end - edge);
      const P r = length(edge), inverse = P(1) / r;
      const EdgeDispersion<P> share = edge_dispersion(pair_c6<References>(own, load_blends<References>(edge)),
                                                      unit_dispersion(r, shape, cutoff));
      sums.energy += keep(in_group, share.energy);
      sums.by_coordination += keep(in_group, share.by_coordination);
      store(share.by_coordination, &by_coordination_[edge]);
      store(inverse * share.by_distance, &by_distance_[edge]);
      store(inverse * bond_count(r, reach, cutoff.radius).slope, &count_slopes_[edge]);
    }
    totals = sums;
  }

  // The tally reads a pack of zeros past the last edge.
  HWY_NOINLINE void write_gradients(int row, double weight, Real by_coordination) {
    const Span span = edges_.of(row);
    const Quad<Real>* vectors = edges_.vectors();
    Quad<Real>* gradients = edges_.gradients();
    Real* slopes = by_distance_.data();
    for (int edge = span.begin; edge < span.end; edge += lanes<Real>)
      store(P(weight) * (load(slopes + edge) + P(by_coordination) * load(&count_slopes_[edge])),
            slopes + edge);
    for (std::ptrdiff_t edge = span.begin; edge < span.end; ++edge)
      gradients[edge].raw = slopes[edge] * vectors[edge].raw;
    std::memset(gradients + span.end, 0, lanes<Real> * sizeof(Quad<Real>));
  }

  HWY_NOINLINE void add_moment(const Step& step, int row, double weight, SumsWriter& sums) const {
    const Span span = edges_.of(row);
    Vec3<Real> moment{};
    for (int edge = span.begin; edge < span.end; ++edge)
      moment += Real(weight) * by_coordination_[edge] * edges_.vectors()[edge].xyz();
    if (!is_summable(moment)) return;  // nor are the gradients, which the tally reports
    for (int edge = span.begin; edge < span.end; ++edge) {
      tally_moment(piece_.centres[row], edges_.neighbors()[edge], moment,
                   count_slopes_[edge] * edges_.vectors()[edge].xyz(),
                   fixed_adder<Real>(step, sums, step.sums.centroid_virials));
    }
  }

  const DispersionTerm& term_;
  Coordination<Real>& atoms_;
  Chunk piece_;
  ChunkEdges<Real> edges_;
  AlignedArray<Real> by_coordination_;             // [edge]
  AlignedArray<Real> by_distance_, count_slopes_;  // [edge], over its length
};

template <class Real>
class SimdDispersion : public DispersionKernels {
 public:
  explicit SimdDispersion(const Model& model) : model_(model) {}

  double* start(int atom_count, int threads) override {
    while (static_cast<int>(workers_.size()) < threads) workers_.emplace_back(model_, atoms_);
    atoms_.numbers.grow_to(atom_count);
    atoms_.blends.grow_to(atom_count);
    return atoms_.numbers.data();
  }

  void count_bonds(int thread, const Step& step, const Chunk& chunk) override {
    workers_[thread].count_bonds(step, chunk);
  }

  void blend(const Step& step, int first_atom, int end_atom) override {
    for (int atom = first_atom; atom < end_atom; ++atom) {
      const DispersionElement& element = model_.dispersion->elements[step.rough_atoms[atom].element];
      atoms_.blends[atom] = {blend_references<Real>(element, atoms_.numbers[atom])};
    }
  }

  void add(int thread, const Step& step, Chunk& chunk, SumsWriter& sums) override {
    workers_[thread].add(step, chunk, sums);
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = total_bytes(atoms_.numbers, atoms_.blends);
    for (const DispersionWorker<Real>& worker : workers_) bytes += worker.memory_bytes();
    return bytes;
  }

 private:
  const Model& model_;
  Coordination<Real> atoms_;
  std::deque<DispersionWorker<Real>> workers_;  // [thread]
};

}  // namespace ani::cpu::HWY_NAMESPACE
