// Most comparisons take one centre at a time, so that a failure has an atom to name. The batch is then tied
// to those by being the sum of its centres.
#include "checks/comparisons.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "ani/cluster.h"
#include "ani/edges.h"
#include "ani/tally.h"

namespace ani::glue {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// In angstrom. CELU's kinks spoil a longer step, and self energies a shorter one.
constexpr double difference_step = 2e-5;

// Some centres of the sample and the atoms that they depend on.
class Patch {
 public:
  Patch(const CheckPlan& plan, const Sample& sample, int first_centre, int centre_count)
      : plan_(plan), centre_count_(centre_count), sources_(centre_count) {
    std::iota(sources_.begin(), sources_.end(), first_centre);
    std::vector<int> outer;
    const double inner_reach = plan.reach() - plan.list_cutoff();
    for (int atom = 0; atom < static_cast<int>(sample.atoms.size()); ++atom) {
      if (atom >= first_centre && atom < first_centre + centre_count) continue;
      double nearest = infinity;
      for (int centre = first_centre; centre < first_centre + centre_count; ++centre) {
        const Vec3<double> d = sample.atoms[atom].position - sample.atoms[centre].position;
        nearest = std::min(nearest, dot(d, d));
      }
      if (nearest >= plan.reach() * plan.reach()) continue;
      (nearest < inner_reach * inner_reach ? sources_ : outer).push_back(atom);
    }
    const int atoms_with_edges = static_cast<int>(sources_.size());
    sources_.insert(sources_.end(), outer.begin(), outer.end());
    std::vector<int> types;
    for (const int source : sources_) {
      positions_.push_back(sample.atoms[source].position);
      types.push_back(sample.atoms[source].type);
    }
    cluster_.emplace(positions_, std::move(types), plan.element_of_type, atoms_with_edges,
                     plan.list_cutoff());
  }

  int size() const { return static_cast<int>(sources_.size()); }
  int source(int atom) const { return sources_[atom]; }
  Vec3<double> from_centre(int atom) const { return positions_[atom] - positions_[0]; }

  Evaluation evaluate(Engine& engine) const {
    Request request = energy_request();
    request.forces = request.virial = request.atom_energies = true;
    Evaluation evaluation = ani::evaluate(engine, neighborhood(), request);
    for (const std::optional<int>& atom : {evaluation.status.bad_atom, evaluation.status.crowded_atom}) {
      if (atom) evaluation.atom_energies[*atom] = infinity;
    }
    return evaluation;
  }

  // Minus the slope of the reference energy as each atom moves along its own direction.
  double work(const std::vector<Vec3<double>>& directions) const {
    const auto energy = [&](double step) {
      std::vector<double> moved;
      for (int atom = 0; atom < size(); ++atom) {
        const Vec3<double> x = from_centre(atom) + step * directions[atom];
        moved.insert(moved.end(), {x.x, x.y, x.z});
      }
      Neighborhood atoms = neighborhood();
      atoms.positions = {moved.data(), 3};
      return ani::evaluate(plan_.reference, atoms, energy_request()).energy;
    };
    return (energy(-difference_step) - energy(difference_step)) / (2 * difference_step);
  }

 private:
  Neighborhood neighborhood() const {
    Neighborhood atoms = cluster_->neighborhood();
    atoms.owned_count = centre_count_;
    return atoms;
  }

  Request energy_request() const {
    Request request;
    request.forces = false;
    request.member_count = plan_.member_count;
    request.dispersion_weight = 0;
    return request;
  }

  const CheckPlan& plan_;
  int centre_count_;
  std::vector<int> sources_;  // [atom]: its place in the sample
  std::vector<Vec3<double>> positions_;
  std::optional<Cluster> cluster_;
};

class LargestError {
 public:
  explicit LargestError(std::string name, bool uses_differences = false)
      : worst_{std::move(name), uses_differences} {}

  // An energy is mostly exact self energy, so its error is measured against the forces, over an angstrom.
  void add_energy(double found, double expected, int atom) {
    const double error = std::isnan(found - expected) ? infinity : std::abs(found - expected);
    if (error <= worst_.error) return;
    worst_.error = error;
    worst_.atom = atom;
  }
  void add(double found, double expected, int atom) {
    add_energy(found, expected, atom);
    measure_against(expected);
  }
  void measure_against(double value) {
    if (std::isfinite(value)) scale_ = std::max(scale_, std::abs(value));
  }

  Comparison result() const {
    return {worst_.name, worst_.uses_differences, worst_.error / scale_, worst_.atom};
  }

 private:
  Comparison worst_;
  double scale_ = 10;  // kcal/mol(/A): at a minimum forces vanish, but their rounding does not
};

void compare_atoms(const Evaluation& found, const Evaluation& expected, const Patch& patch,
                   LargestError& energies, LargestError& forces) {
  for (int atom = 0; atom < patch.size(); ++atom) {
    energies.add_energy(found.atom_energies[atom], expected.atom_energies[atom], patch.source(atom));
    for (int index = 3 * atom; index < 3 * atom + 3; ++index) {
      forces.add(found.forces[index], expected.forces[index], patch.source(atom));
      energies.measure_against(expected.forces[index]);
    }
  }
}

void compare_virials(const Evaluation& found, const Evaluation& expected, int atom, LargestError& virials) {
  for (int c = 0; c < virial_size; ++c) virials.add(found.virial[c], expected.virial[c], atom);
}

// Fixed, and unrelated to any symmetry of the atoms.
double scattered(int index) { return std::sin(1.0 + 2.399963 * index * (index + 1)); }

void compare_with_displacement(const Evaluation& found, const Patch& patch, LargestError& errors) {
  std::vector<Vec3<double>> directions;
  double work = 0;
  for (int atom = 0; atom < patch.size(); ++atom) {
    const int seed = 3 * patch.source(atom);
    directions.push_back({scattered(seed), scattered(seed + 1), scattered(seed + 2)});
    const double* force = found.forces.data() + 3 * static_cast<std::size_t>(atom);
    work += dot(directions.back(), {force[0], force[1], force[2]});
  }
  errors.add(work, patch.work(directions), patch.source(0));
}

void compare_with_strain(const Evaluation& found, const Patch& patch, LargestError& errors) {
  std::array<double, virial_size> strain{};  // xx yy zz xy xz yz
  for (int c = 0; c < virial_size; ++c) strain[c] = scattered(virial_size * patch.source(0) + c);
  std::vector<Vec3<double>> directions;
  for (int atom = 0; atom < patch.size(); ++atom) {
    const Vec3<double> x = patch.from_centre(atom);
    directions.push_back({strain[0] * x.x, strain[1] * x.y + strain[3] * x.x,
                          strain[2] * x.z + strain[4] * x.x + strain[5] * x.y});
  }
  errors.add(std::inner_product(strain.begin(), strain.end(), found.virial.begin(), 0.0),
             patch.work(directions), patch.source(0));
}

// `sum` is indexed as the sample is.
void add_single(const Evaluation& single, const Patch& patch, Evaluation& sum) {
  for (int atom = 0; atom < patch.size(); ++atom) {
    sum.atom_energies[patch.source(atom)] += single.atom_energies[atom];
    for (int c = 0; c < 3; ++c) sum.forces[3 * patch.source(atom) + c] += single.forces[3 * atom + c];
  }
}

// An atom's dispersion depends on its neighbours' neighbours, so it is checked on a droplet that has no
// others: the atoms around the first centre, with the networks given no weight.
std::vector<Comparison> compare_dispersions(const CheckPlan& plan, const Sample& sample) {
  const Patch droplet(plan, sample, 0, 1);
  std::vector<Vec3<double>> directions;
  std::vector<int> types;
  for (int atom = 0; atom < droplet.size(); ++atom) {
    directions.push_back({scattered(3 * atom), scattered(3 * atom + 1), scattered(3 * atom + 2)});
    types.push_back(sample.atoms[droplet.source(atom)].type);
  }
  const auto evaluate_moved = [&](Engine& engine, double step) {
    std::vector<Vec3<double>> positions;
    for (int atom = 0; atom < droplet.size(); ++atom)
      positions.push_back(droplet.from_centre(atom) + step * directions[atom]);
    Request request;
    request.virial = request.atom_energies = true;
    request.member_weights = {0};
    request.dispersion_weight = 1;
    const Cluster cluster(positions, types, plan.element_of_type, droplet.size(),
                          plan.dispersion_cutoff + 0.25);
    return evaluate(engine, cluster.neighborhood(), request);
  };

  LargestError compared("dispersion against the reference"),
      displaced("dispersion against differences", true);
  const Evaluation found = evaluate_moved(plan.active, 0), expected = evaluate_moved(plan.reference, 0);
  compare_atoms(found, expected, droplet, compared, compared);
  compare_virials(found, expected, 0, compared);
  double work = 0;
  for (int atom = 0; atom < droplet.size(); ++atom)
    work += dot(directions[atom], position({found.forces.data(), 3}, atom));
  const auto energy = [&](double step) { return evaluate_moved(plan.reference, step).energy; };
  constexpr double step =
      difference_step / 100;  // so that no pair crosses the cutoff, where the energy steps
  displaced.add(work, (energy(-step) - energy(step)) / (2 * step), 0);
  return {compared.result(), displaced.result()};
}

}  // namespace

std::vector<Comparison> compare_engines(const CheckPlan& plan, const Sample& sample) {
  LargestError energies("energies against the reference"), forces("forces against the reference"),
      virials("virial against the reference"), displaced("forces against finite differences", true),
      strained("virial against finite strain", true), batched("batch against single atoms"),
      repeated("repeated calls");

  const Patch whole(plan, sample, 0, sample.centre_count);
  const Evaluation batch = whole.evaluate(plan.active);

  Evaluation sum;
  sum.atom_energies.resize(sample.atoms.size());
  sum.forces.resize(3 * sample.atoms.size());
  for (int centre = 0; centre < sample.centre_count; ++centre) {
    const Patch patch(plan, sample, centre, 1);
    const Evaluation found = patch.evaluate(plan.active);
    add_single(found, patch, sum);
    for (const double force : found.forces) {
      for (LargestError* errors : {&displaced, &batched, &repeated}) errors->measure_against(force);
    }
    for (const double component : found.virial) strained.measure_against(component);
    if (centre < plan.reference_centres()) {
      const Evaluation expected = patch.evaluate(plan.reference);
      compare_atoms(found, expected, patch, energies, forces);
      compare_virials(found, expected, centre, virials);
    }
    if (centre < plan.difference_centres()) {
      compare_with_displacement(found, patch, displaced);
      compare_with_strain(found, patch, strained);
    }
  }
  Evaluation expected;
  for (int atom = 0; atom < whole.size(); ++atom) {
    expected.atom_energies.push_back(sum.atom_energies[whole.source(atom)]);
    for (int c = 0; c < 3; ++c) expected.forces.push_back(sum.forces[3 * whole.source(atom) + c]);
  }
  compare_atoms(batch, expected, whole, batched, batched);

  // An optimiser that changes results has been seen to start on the third call.
  for (int call = 0; call < 3; ++call)
    compare_atoms(whole.evaluate(plan.active), batch, whole, repeated, repeated);

  std::vector<Comparison> comparisons{energies.result(),  forces.result(),   virials.result(),
                                      displaced.result(), strained.result(), batched.result(),
                                      repeated.result()};
  if (plan.dispersion_cutoff == 0) return comparisons;
  for (const Comparison& comparison : compare_dispersions(plan, sample)) comparisons.push_back(comparison);
  return comparisons;
}

}  // namespace ani::glue
