#include "support/textbook.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "ani/units.h"
#include "support/compare.h"

namespace ani::test {
namespace {

struct Neighbor {
  int element;
  Vec3<double> d;
  double r;
};

double envelope(double r, const Cutoff& cutoff) {
  const double x = r / cutoff.radius;
  if (x >= 1) return 0;
  return cutoff.shape == CutoffShape::cosine ? (std::cos(M_PI * x) + 1) / 2 : std::exp(1 - 1 / (1 - x * x));
}

double bell(double r, double shift, double eta) { return std::exp(-eta * (r - shift) * (r - shift)); }

void append_radial_block(const RadialTerm& term, const std::vector<Neighbor>& neighbors, int element,
                         std::vector<double>& features) {
  for (const float shift : term.shifts) {
    double& feature = features.emplace_back();
    for (const Neighbor& j : neighbors) {
      if (j.element == element) feature += 0.25 * bell(j.r, shift, term.eta) * envelope(j.r, term.cutoff);
    }
  }
}

void append_angular_block(const AngularTerm& term, const std::vector<Neighbor>& neighbors, int low, int high,
                          std::vector<double>& features) {
  const std::size_t first = features.size();
  features.resize(first + term.shifts.size() * term.sections.size());
  for (auto j = neighbors.begin(); j != neighbors.end(); ++j) {
    for (auto k = neighbors.begin(); k != j; ++k) {
      if (std::min(j->element, k->element) != low || std::max(j->element, k->element) != high) continue;
      if (std::max(j->r, k->r) >= term.cutoff.radius) continue;
      const double theta = std::acos(0.95 * dot(j->d, k->d) / (j->r * k->r));
      const double envelopes = envelope(j->r, term.cutoff) * envelope(k->r, term.cutoff);
      std::size_t feature = first;
      for (const float shift : term.shifts) {
        for (const float section : term.sections) {
          features[feature++] += 2 * std::pow((1 + std::cos(theta - section)) / 2, term.zeta) *
                                 bell((j->r + k->r) / 2, shift, term.eta) * envelopes;
        }
      }
    }
  }
}

double activated(const Model& model, double x) {
  if (model.activation == Activation::gelu) return x * std::erfc(-x / std::sqrt(2)) / 2;
  return x > 0 ? x : model.celu_alpha * std::expm1(x / model.celu_alpha);
}

double network_output(const Model& model, const Network& network, std::vector<double> inputs) {
  for (const Layer& layer : network) {
    std::vector<double> outputs(layer.biases.begin(), layer.biases.end());
    outputs.resize(layer.outputs);
    auto weight = layer.weights.begin();
    for (double& output : outputs) {
      for (const double input : inputs) output += *weight++ * input;
      if (&layer != &network.back()) output = activated(model, output);
    }
    inputs = outputs;
  }
  return inputs.front();
}

// In kcal/mol, without the offset.
double atom_energy(const Model& model, int element, const std::vector<Neighbor>& neighbors) {
  const int elements = model.element_count();
  std::vector<double> features;
  for (int other = 0; other < elements; ++other)
    append_radial_block(model.radial, neighbors, other, features);
  for (int low = 0; low < elements; ++low) {
    for (int high = low; high < elements; ++high)
      append_angular_block(model.angular, neighbors, low, high, features);
  }
  double energy = 0;
  for (const Member& member : model.members)
    energy += network_output(model, member[element], features) / model.member_count();
  if (model.repulsion) {
    for (const Neighbor& j : neighbors) {
      const auto [strength, decay, power] = model.repulsion->pairs[element * elements + j.element];
      energy += strength / j.r * std::exp(-decay * std::pow(j.r, power)) *
                envelope(j.r, model.repulsion->cutoff) / 2;
    }
  }
  return kcal_per_hartree * energy;
}

// Unrelated to any symmetry of the atoms.
Vec3<double> direction_of(int atom) {
  return {std::sin(atom + 1), std::sin(2 * atom + 2), std::cos(3 * atom)};
}

// With every atom moved `step` along its direction.
double centre_energy(const Model& model, const Neighborhood& atoms, int centre, double step) {
  const auto place = [&](int atom) {
    const Strided<const double>& x = atoms.positions;
    return Vec3<double>{x(atom, 0), x(atom, 1), x(atom, 2)};
  };
  std::vector<Neighbor> neighbors;
  for (int slot = 0; slot < atoms.list.counts[centre]; ++slot) {
    const int atom = atoms.list.neighbor(centre, slot);
    const Vec3<double> d = place(atom) - place(centre) + step * (direction_of(atom) - direction_of(centre));
    if (atoms.element(atom) != no_element)
      neighbors.push_back({atoms.element(atom), d, std::sqrt(dot(d, d))});
  }
  return atom_energy(model, atoms.element(centre), neighbors);
}

}  // namespace

testing::AssertionResult matches_textbook(const Potential& potential, const Neighborhood& atoms,
                                          const Evaluation& found) {
  constexpr double step = 1e-6;
  const Model& model = potential.model();
  std::vector<double> energies(atoms.atom_count);
  double work = 0;
  for (int index = 0; index < atoms.centre_count; ++index) {
    const int centre = atoms.centres[index], element = atoms.element(centre);
    if (element == no_element) continue;
    energies[centre] = centre_energy(model, atoms, centre, 0);
    for (int member = 0; member < model.member_count(); ++member)
      energies[centre] += kcal_per_hartree * potential.offset(member, element) / model.member_count();
    work +=
        (centre_energy(model, atoms, centre, -step) - centre_energy(model, atoms, centre, step)) / (2 * step);
  }
  double found_work = 0;
  for (int atom = 0; atom < atoms.atom_count; ++atom) {
    const double* force = &found.forces[3 * static_cast<std::size_t>(atom)];
    found_work += dot({force[0], force[1], force[2]}, direction_of(atom));
  }

  const double size = largest(found.forces);
  testing::AssertionResult result =
      all_near(found.atom_energies, energies, tolerance(Precision::float64, size));
  if (!result) return result << " in the atom energies";
  // The difference's own error comes from rounding, and from CELU's jump in curvature.
  return all_near({found_work}, {work}, 1e-6 * (1 + size)) << " in the forces' work";
}

}  // namespace ani::test
