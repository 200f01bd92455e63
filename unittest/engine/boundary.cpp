// The contract in engine.h and neighborhood.h.

#include <gmock/gmock.h>

#include <cmath>

#include "ani/error.h"
#include "ani/startup_check.h"
#include "engine/engine_suite.h"

namespace ani::test {
namespace {

void add_scaled(Evaluation& sum, double factor, const Evaluation& term) {
  sum.energy += factor * term.energy;
  for (std::size_t c = 0; c < sum.virial.size(); ++c) sum.virial[c] += factor * term.virial[c];
  for (const auto array : {&Evaluation::member_energies, &Evaluation::forces, &Evaluation::atom_energies,
                           &Evaluation::atom_virials, &Evaluation::centroid_virials}) {
    (sum.*array).resize((term.*array).size());
    for (std::size_t index = 0; index < (term.*array).size(); ++index)
      (sum.*array)[index] += factor * (term.*array)[index];
  }
}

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
    Evaluation expected = evaluate(reference(), crystal, everything());
    if (!request.forces) expected.forces.clear();
    if (!request.virial) expected.virial = {};
    if (!request.atom_energies) expected.atom_energies.clear();
    if (!request.atom_virials) expected.atom_virials.clear();
    if (!request.centroid_virials) expected.centroid_virials.clear();
    if (!request.member_energies) expected.member_energies.clear();
    EXPECT_TRUE(agree(evaluate(engine(), crystal, request), expected, precision()));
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
  request.scale = -0.37;
  Evaluation expected;
  add_scaled(expected, request.scale, evaluate(reference(), crystal, everything()));
  EXPECT_TRUE(agree(evaluate(engine(), crystal, request), expected, precision()));
}

TEST_P(EngineSuite, WeightsCombineWhatEachMemberGivesAlone) {
  ModelShape shape = smooth_shape();
  shape.members = 4;
  use(shape);
  const System crystal = system(random_crystal(8, 3, 4, 1.5));
  Request request = request_everything(1, 3);
  request.scale = 0.5;
  // An impulse of four steps on the first; weights that do not sum to one; and the mean again.
  for (const std::vector<double>& weights :
       std::vector<std::vector<double>>{{-5.0 / 3, 4.0 / 3, 4.0 / 3}, {0.75, 0, -2}, {}}) {
    request.member_weights = weights;
    Evaluation expected;
    std::vector<double> member_energies;
    for (int index = 0; index < 3; ++index) {
      const Evaluation alone = evaluate(reference(), crystal, request_everything(1 + index, 1));
      add_scaled(expected, request.scale * (weights.empty() ? 1.0 / 3 : weights[index]), alone);
      member_energies.push_back(request.scale * alone.energy);
    }
    expected.member_energies = member_energies;
    EXPECT_TRUE(agree(evaluate(engine(), crystal, request), expected, precision()));
  }
  request.member_weights = {1, 1};
  EXPECT_THROW(evaluate(engine(), crystal, request), Error);
  request.member_weights = {1, 1, std::nan("")};
  EXPECT_THROW(evaluate(engine(), crystal, request), Error);
}

// Finite differences of forces magnify any rounding of their sums. So do a tiny weight and a scale that
// undoes it.
TEST_P(EngineSuite, SumsAreRoundedFarBelowThePrecision) {
  use(smooth_shape());
  const System crystal = system(random_crystal(8, 3, 5));
  Request request = request_everything(0, 1);
  Evaluation expected = evaluate(reference(), crystal, request);
  request.scale = precision() == Precision::float64 ? 1e8 : 1e3;
  request.member_weights = {1 / request.scale};
  request.member_energies = false;
  expected.member_energies.clear();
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
  EXPECT_TRUE(matches_reference(atoms));
}

// The list that should not be read is empty.
TEST_P(EngineSuite, ReadsTheShortListOnlyIfItReaches) {
  use(ModelShape{});
  const System molecule = system(random_molecule(20, 3, 7));
  Neighborhood atoms = molecule.cluster.neighborhood();
  const Evaluation expected = evaluate(reference(), atoms, everything());
  const std::vector<int> no_neighbors(20);
  atoms.short_list = atoms.list;
  atoms.short_list.counts = no_neighbors.data();
  atoms.short_cutoff = model().cutoff() - 0.01;
  EXPECT_TRUE(agree(evaluate(engine(), atoms, everything()), expected, precision()));

  std::swap(atoms.list, atoms.short_list);
  atoms.short_cutoff = model().cutoff();
  atoms.list.rebuilds = 1;
  EXPECT_TRUE(agree(evaluate(engine(), atoms, everything()), expected, precision()));
}

TEST_P(EngineSuite, ReportsMemoryThatStaysLevel) {
  use(ModelShape{});
  const System molecule = system(random_molecule(5, 3, 7));
  const std::size_t idle = engine().memory_bytes();
  evaluate(engine(), molecule, everything());
  const std::size_t busy = engine().memory_bytes();
  EXPECT_EQ(busy > idle, !is_reference());  // which keeps nothing between calls
  run(Structure{});
  EXPECT_EQ(engine().memory_bytes(), busy);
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
