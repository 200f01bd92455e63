// What an engine says of atoms that it cannot evaluate.

#include <gmock/gmock.h>

#include <limits>

#include "ani/error.h"
#include "ani/startup_check.h"
#include "engine/engine_suite.h"

namespace ani::test {
namespace {

TEST_P(EngineSuite, StatusNamesBadAndCollapsedAtoms) {
  use(ModelShape{});
  Structure molecule = random_molecule(20, 3, 8);
  const Status healthy = run(molecule).status;
  EXPECT_FALSE(healthy.bad_atom || healthy.collapsed_pair);

  molecule.positions[12] = molecule.positions[7] + Vec3<double>{0.2, 0.2, 0.2};
  const Status collapsed = run(molecule).status;
  EXPECT_FALSE(collapsed.bad_atom);
  EXPECT_EQ(collapsed.collapsed_pair, (std::array{7, 12}));

  molecule.positions[12] = molecule.positions[7];
  EXPECT_EQ(run(molecule).status.bad_atom, 7);

  molecule = random_molecule(20, 3, 8);
  molecule.positions[0].y = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(run(molecule).status.bad_atom, 0);
  EXPECT_TRUE(matches_reference(random_molecule(20, 3, 8)));  // and it recovers
}

TEST_P(EngineSuite, StatusNamesForcesTooLargeToSum) {
  const std::shared_ptr<Model> steep = random_model(ModelShape{});
  for (Member& member : steep->members) {
    for (float& weight : member[1].back().weights) weight *= 1e12F;
  }
  use(steep);
  Structure molecule = random_molecule(8, 1, 9, 1.5);
  molecule.elements[5] = 1;
  EXPECT_EQ(run(molecule).status.bad_atom, 5);
  // The start-up check must blame the model, not the hardware.
  EXPECT_THAT([&] { check_against_reference(engine(), Potential(steep), precision()); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("Check its weights")));
}

TEST_P(EngineSuite, StatusNamesEveryPositionThatIsNotFinite) {
  use(ModelShape{});
  // Centre 0 has no neighbour. Centre 1 lists the ghost 3, and centre 2 the hidden atom 4.
  const std::vector<Vec3<double>> sound{{0, 0, 0}, {20, 0, 0}, {40, 0, 0}, {21, 0, 0}, {41, 0, 0}};
  const std::optional<int> blamed[] = {0, 1, 2, 1, std::nullopt};
  using Limits = std::numeric_limits<double>;
  int axis = 0;
  for (const double value : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    for (int atom = 0; atom < 5; ++atom) {
      std::vector<Vec3<double>> positions = sound;
      positions[atom].*std::array{&Vec3<double>::x, &Vec3<double>::y, &Vec3<double>::z}[axis++ % 3] = value;
      const Cluster cluster(positions, {1, 1, 1, 1, 0}, {no_element, 0}, {{}, {3}, {4}});
      Request request;
      for (const bool forces : {true, false}) {
        request.forces = forces;
        EXPECT_EQ(evaluate(engine(), cluster.neighborhood(), request).status.bad_atom, blamed[atom])
            << "atom " << atom << " at " << value;
      }
    }
  }
}

TEST_P(EngineSuite, StatusNamesACentrePastTheLimitOfNeighbours) {
  use(ModelShape{1, 1, 2, 1, 1, {3}});
  // A cube of eight atoms a side lies within the angular cutoff of its middle, and one more atom crosses it.
  Structure blob = random_molecule(most_angular_neighbors, 1, 3, 0.4);
  blob.positions.insert(blob.positions.end(), {{1.6, 1.6, 1.6}, {1.6, 1.6, 4.61}});
  blob.elements.resize(blob.positions.size());
  const int middle = most_angular_neighbors;
  const auto status_of_middle = [&] {
    const System atoms = system(blob);
    Neighborhood one = atoms.cluster.neighborhood();
    one.centres = &middle;
    one.centre_count = 1;
    return evaluate(engine(), one, everything()).status;
  };
  EXPECT_TRUE(status_of_middle().trusted());
  blob.positions.back().z = 4.59;
  const Status crowded = status_of_middle();
  EXPECT_EQ(crowded.crowded_atom, middle);
  EXPECT_FALSE(crowded.bad_atom || crowded.trusted());

  EXPECT_EQ(run(random_molecule(most_angular_neighbors + 2, 1, 3, 0.15)).status.crowded_atom, 0);
  EXPECT_TRUE(matches_reference(random_molecule(20, 1, 8)));  // and it recovers
}

}  // namespace
}  // namespace ani::test
