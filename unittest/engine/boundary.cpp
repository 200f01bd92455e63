// The contract in engine.h and neighborhood.h.

#include <gmock/gmock.h>

#include <limits>

#include "ani/error.h"
#include "ani/startup_check.h"
#include "engine/engine_suite.h"

namespace ani::test {
namespace {

TEST_P(EngineSuite, TenthCallEqualsTheFirstBitForBit) {
  use(ModelShape{});
  const System crystal = system(random_crystal(27, 3, 1));
  const Evaluation first = evaluate(engine(), crystal, everything());
  run(random_molecule(50, 2, 2));  // other work leaves no trace
  for (int call = 2; call <= 10; ++call)
    EXPECT_TRUE(identical(evaluate(engine(), crystal, everything()), first));
}

TEST_P(EngineSuite, GivesEachOutputAlone) {
  use(smooth_shape());
  const System crystal = system(random_crystal(8, 3, 2));
  for (bool Request::*output :
       {&Request::forces, &Request::virial, &Request::atom_energies, &Request::atom_virials,
        &Request::centroid_virials, &Request::member_energies}) {
    Request request;
    request.forces = false;
    request.member_count = 3;
    request.*output = true;
    EXPECT_TRUE(
        agree(evaluate(engine(), crystal, request), evaluate(reference(), crystal, request), precision()));
  }
}

TEST_P(EngineSuite, RangeOfMembersIsTheirMean) {
  use(smooth_shape());
  const System molecule = system(random_molecule(12, 3, 3));
  const Evaluation second = evaluate(engine(), molecule, request_everything(1, 1));
  const Evaluation third = evaluate(engine(), molecule, request_everything(2, 1));
  const Evaluation both = evaluate(engine(), molecule, request_everything(1, 2));
  std::vector<double> mean = second.forces;
  for (std::size_t index = 0; index < mean.size(); ++index)
    mean[index] = (mean[index] + third.forces[index]) / 2;
  const double allowed = tolerance(precision(), largest(mean));
  EXPECT_TRUE(all_near(both.forces, mean, allowed));
  EXPECT_TRUE(all_near(both.member_energies, {second.energy, third.energy}, allowed));
  EXPECT_TRUE(agree(third, evaluate(reference(), molecule, request_everything(2, 1)), precision()));
  EXPECT_THROW(evaluate(engine(), molecule, request_everything(2, 2)), Error);
}

TEST_P(EngineSuite, ScaleMultipliesEveryResult) {
  use(ModelShape{});
  const System crystal = system(random_crystal(8, 3, 4));
  Request request = everything();
  Evaluation expected = evaluate(reference(), crystal, request);
  request.scale = -0.37;
  for (std::vector<double>* values : {&expected.member_energies, &expected.forces, &expected.atom_energies,
                                      &expected.atom_virials, &expected.centroid_virials}) {
    for (double& value : *values) value *= request.scale;
  }
  for (double& value : expected.virial) value *= request.scale;
  expected.energy *= request.scale;
  EXPECT_TRUE(agree(evaluate(engine(), crystal, request), expected, precision()));
}

TEST_P(EngineSuite, LoneAtomsHaveNoEnergyAboveIsolatedOnes) {
  use(random_model(ModelShape{}), EnergyReference::isolated);
  const Evaluation gas = run(random_molecule(8, 3, 5, 9));
  EXPECT_TRUE(all_near(gas.atom_energies, std::vector<double>(8), tolerance(precision(), 0)));
  EXPECT_TRUE(all_near(gas.member_energies, std::vector<double>(3), tolerance(precision(), 0)));
}

TEST_P(EngineSuite, ReadsEveryLayoutOfListAndPositions) {
  use(ModelShape{});
  const System crystal = system(random_crystal(14, 3, 6));
  const Neighborhood plain = crystal.cluster.neighborhood();
  const Evaluation expected = evaluate(reference(), plain, everything());

  // Column-major, as Kokkos has them on a GPU, with LAMMPS's flag bits in the list.
  const int atoms = plain.atom_count, slots = static_cast<int>(plain.list.table.row_stride);
  std::vector<double> positions;
  for (int index = 0; index < 3 * atoms; ++index)
    positions.push_back(plain.positions(index % atoms, index / atoms));
  std::vector<int> table;
  for (int index = 0; index < 14 * slots; ++index)
    table.push_back(plain.list.table(index % 14, index / 14) | 1 << 30);
  Neighborhood columns = plain;
  columns.positions = {positions.data(), 1, atoms};
  columns.list.table = {table.data(), 1, 14};
  columns.list.index_mask = (1 << 29) - 1;
  columns.list.rebuilds = 1;
  EXPECT_TRUE(agree(evaluate(engine(), columns, everything()), expected, precision()));

  // A pointer per row, as LAMMPS has it on the host, with the centres in another order.
  std::vector<const int*> rows;
  std::vector<int> centres;
  for (int atom = 0; atom < 14; ++atom) {
    rows.push_back(&plain.list.table(atom, 0));
    centres.push_back(13 - atom);
  }
  Neighborhood pointers = plain;
  pointers.centres = centres.data();
  pointers.list.table = {};
  pointers.list.rows = rows.data();
  pointers.list.rebuilds = 2;
  EXPECT_TRUE(agree(evaluate(engine(), pointers, everything()), expected, precision()));
}

TEST_P(EngineSuite, SeesNewTypesAndPositionsWithoutARebuild) {
  use(ModelShape{});
  const System molecule = system(random_molecule(20, 3, 7));
  Neighborhood atoms = molecule.cluster.neighborhood();
  evaluate(engine(), atoms, everything());
  std::vector<int> types(atoms.types, atoms.types + 20);
  std::vector<double> positions(atoms.positions.data, atoms.positions.data + 60);
  types[3] = types[3] % 3 + 1;
  types[4] = 0;
  positions[20] += 0.2;
  const int element_of_type[] = {no_element, 2, 0, 1};
  atoms.types = types.data();
  atoms.positions.data = positions.data();
  atoms.element_of_type = element_of_type;
  EXPECT_TRUE(agree(evaluate(engine(), atoms, everything()), evaluate(reference(), atoms, everything()),
                    precision()));
}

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

TEST_P(EngineSuite, StartUpCheckPassesOnlyTheRightModel) {
  const std::shared_ptr<Model> right = random_model(ModelShape{});
  use(right);
  EXPECT_NO_THROW(check_against_reference(engine(), Potential(right), precision()));
  const auto other = std::make_shared<Model>(*right);
  other->angular.zeta *= 1.05F;
  EXPECT_THROW(check_against_reference(engine(), Potential(other), precision()), Error);
}

}  // namespace
}  // namespace ani::test
