// What physics says must not change a result, on seeded structures.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "engine/engine_suite.h"

namespace ani::test {
namespace {

constexpr unsigned seeds[] = {1, 2, 3};

// The rows of the per-atom outputs in another order, with the totals multiplied.
Evaluation reordered(Evaluation evaluation, const std::vector<int>& sources, int copies = 1) {
  const std::size_t atoms = evaluation.atom_energies.size();
  for (std::vector<double>* rows : {&evaluation.forces, &evaluation.atom_energies, &evaluation.atom_virials,
                                    &evaluation.centroid_virials}) {
    const std::size_t width = rows->size() / atoms;
    std::vector<double> moved;
    for (const int source : sources) {
      for (std::size_t c = 0; c < width; ++c) moved.push_back((*rows)[source * width + c]);
    }
    *rows = moved;
  }
  evaluation.energy *= copies;
  for (double& value : evaluation.virial) value *= copies;
  for (double& value : evaluation.member_energies) value *= copies;
  return evaluation;
}

TEST_P(EngineSuite, RotationTurnsForcesAndKeepsEnergies) {
  use(ModelShape{});
  for (const unsigned seed : seeds) {
    const double c = std::cos(seed), s = std::sin(seed);
    const Matrix rotation{{{c, -s * 0.6, s * 0.8}, {s, c * 0.6, -c * 0.8}, {0, 0.8, 0.6}}};
    const Structure crystal = random_crystal(14, 3, seed);
    const Evaluation before = run(crystal), after = run(transformed(crystal, rotation));
    std::vector<double> turned;
    for (std::size_t at = 0; at < before.forces.size(); at += 3) {
      const Vec3<double> f =
          rotation * Vec3<double>{before.forces[at], before.forces[at + 1], before.forces[at + 2]};
      turned.insert(turned.end(), {f.x, f.y, f.z});
    }
    const double allowed = tolerance(precision(), largest(turned));
    EXPECT_TRUE(all_near(after.forces, turned, allowed));
    EXPECT_TRUE(all_near(after.atom_energies, before.atom_energies, allowed));
  }
}

TEST_P(EngineSuite, TranslationFarFromTheOriginChangesNothing) {
  use(ModelShape{});
  for (const unsigned seed : seeds) {
    Structure crystal = random_crystal(14, 3, seed);
    const Evaluation before = run(crystal);
    for (Vec3<double>& position : crystal.positions) position += {1e4, -3e3 * seed, 0.37};
    EXPECT_TRUE(agree(run(crystal), before, precision()));
  }
}

TEST_P(EngineSuite, PermutationOnlyReordersResults) {
  use(ModelShape{});
  for (const unsigned seed : seeds) {
    const Structure crystal = random_crystal(20, 3, seed);
    std::vector<int> sources(crystal.size());
    std::iota(sources.begin(), sources.end(), 0);
    std::shuffle(sources.begin(), sources.end(), std::mt19937(seed));
    Structure shuffled = crystal;
    for (int atom = 0; atom < crystal.size(); ++atom) {
      shuffled.positions[atom] = crystal.positions[sources[atom]];
      shuffled.elements[atom] = crystal.elements[sources[atom]];
    }
    EXPECT_TRUE(agree(run(shuffled), reordered(run(crystal), sources), precision()));
  }
}

TEST_P(EngineSuite, SkinChangesNothing) {
  use(smooth_shape());
  for (const unsigned seed : seeds) {
    const Structure crystal = random_crystal(8, 3, seed);
    const Evaluation bare = evaluate(engine(), system(crystal, 0), everything());
    for (const double skin : {2.0, 4.0}) {
      EXPECT_TRUE(agree(evaluate(engine(), system(crystal, skin), everything()), bare, precision()));
    }
  }
}

TEST_P(EngineSuite, CellSmallerThanTheCutoffEqualsItsSupercell) {
  use(ModelShape{});
  for (const unsigned seed : seeds) {
    const Structure unit = random_crystal(3, 3, seed, 1.4);
    Structure super = unit;
    std::vector<int> sources{0, 1, 2};
    for (int axis = 0; axis < 3; ++axis) {
      for (int atom = 0, size = super.size(); atom < size; ++atom) {
        super.positions.push_back(super.positions[atom] + super.cell[axis]);
        super.elements.push_back(unit.elements[atom % 3]);
        sources.push_back(atom % 3);
      }
      super.cell[axis] = 2.0 * super.cell[axis];
    }
    EXPECT_TRUE(agree(run(super), reordered(run(unit), sources, 8), precision()));
  }
}

TEST_P(EngineSuite, HiddenAtomsEqualDeletedOnes) {
  use(ModelShape{});
  Structure crystal = random_crystal(20, 3, 4), kept = crystal;
  kept.positions.resize(13);
  kept.elements.resize(13);
  std::fill(crystal.elements.begin() + 13, crystal.elements.end(), no_element);
  Evaluation expected = run(kept);
  for (std::vector<double>* rows :
       {&expected.forces, &expected.atom_energies, &expected.atom_virials, &expected.centroid_virials}) {
    rows->resize(rows->size() / 13 * 20);
  }
  EXPECT_TRUE(agree(run(crystal), expected, precision()));
}

}  // namespace
}  // namespace ani::test
