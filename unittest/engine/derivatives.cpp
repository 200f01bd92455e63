// Forces and virials against finite differences of the reference engine's energies.

#include "ani/tally.h"
#include "engine/engine_suite.h"

namespace ani::test {
namespace {

constexpr double step = 1e-5;

// Self energies would cost the differences their digits.
std::shared_ptr<Model> without_self_energies(const ModelShape& shape) {
  std::shared_ptr<Model> model = random_model(shape);
  model->self_energies.assign(shape.elements, 0);
  return model;
}

// The differences' own error, mostly from CELU's jump in curvature, adds to the engine's.
double slack(Precision precision, const std::vector<double>& expected) {
  return tolerance(precision, largest(expected)) + 2e-6 * largest(expected);
}

double& component(Vec3<double>& vector, int axis) {
  return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

// -dE_centre/dx, as [atom * 3 + axis][centre].
std::vector<std::vector<double>> partial_forces(Engine& engine, const Structure& structure,
                                                const Model& model) {
  std::vector<std::vector<double>> forces;
  for (int index = 0; index < 3 * structure.size(); ++index) {
    const auto energies = [&](double move) {
      Structure moved = structure;
      component(moved.positions[index / 3], index % 3) += move;
      const Request request = request_everything(0, model.member_count());
      return evaluate(engine, make_system(moved, model.cutoff()), request).atom_energies;
    };
    std::vector<double> force = energies(-step);
    const std::vector<double> ahead = energies(step);
    for (int centre = 0; centre < structure.size(); ++centre)
      force[centre] = (force[centre] - ahead[centre]) / (2 * step);
    forces.push_back(force);
  }
  return forces;
}

constexpr int position_axis[centroid_size] = {0, 1, 2, 0, 0, 1, 1, 2, 2};
constexpr int force_axis[centroid_size] = {0, 1, 2, 1, 2, 2, 0, 0, 1};

TEST_P(EngineSuite, ForcesAndAtomVirialsMatchFiniteDifferences) {
  for (const ModelShape& shape : {ModelShape{}, smooth_shape(), dispersion_shape()}) {
    use(without_self_energies(shape));
    const Structure molecule = random_molecule(8, 3, 11, 1.6);
    const auto partial = partial_forces(reference(), molecule, model());
    const std::size_t size = molecule.positions.size();
    std::vector<double> forces(3 * size), centroid(centroid_size * size), halves(virial_size * size);
    for (std::size_t atom = 0; atom < size; ++atom) {
      for (std::size_t centre = 0; centre < size; ++centre) {
        Vec3<double> d = molecule.positions[atom] - molecule.positions[centre];
        for (int axis = 0; axis < 3; ++axis) forces[3 * atom + axis] += partial[3 * atom + axis][centre];
        for (int c = 0; c < centroid_size; ++c) {
          const double virial = component(d, position_axis[c]) * partial[3 * atom + force_axis[c]][centre];
          centroid[centroid_size * atom + c] += virial;
          if (c >= virial_size) continue;
          halves[virial_size * atom + c] += virial / 2;
          halves[virial_size * centre + c] += virial / 2;
        }
      }
    }
    const Evaluation found = run(molecule);
    EXPECT_TRUE(all_near(found.forces, forces, slack(precision(), forces)));
    EXPECT_TRUE(all_near(found.centroid_virials, centroid, slack(precision(), centroid)));
    if (shape.dispersion) continue;  // halves go by edges, and its energies reach over two
    EXPECT_TRUE(all_near(found.atom_virials, halves, slack(precision(), halves)));
  }
}

TEST_P(EngineSuite, VirialMatchesFiniteStrain) {
  for (const ModelShape& shape : {ModelShape{}, smooth_shape(), dispersion_shape()}) {
    use(without_self_energies(shape));
    const Structure crystal = random_crystal(8, 3, 12);
    std::vector<double> virial;
    for (int c = 0; c < virial_size; ++c) {
      const auto energy = [&](double strain) {
        Matrix deformation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        component(deformation[force_axis[c]], position_axis[c]) += strain;
        return evaluate(reference(), system(transformed(crystal, deformation)), everything()).energy;
      };
      virial.push_back((energy(-step / 4) - energy(step / 4)) / (step / 2));
    }
    const Evaluation found = run(crystal);
    EXPECT_TRUE(all_near({found.virial.begin(), found.virial.end()}, virial, slack(precision(), virial)));
  }
}

}  // namespace
}  // namespace ani::test
