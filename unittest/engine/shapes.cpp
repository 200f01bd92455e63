// Models and batches of awkward sizes, against the reference engine, and it against the textbook.

#include <algorithm>

#include "engine/engine_suite.h"

namespace ani::test {
namespace {

TEST_P(EngineSuite, HandlesEveryCutoffActivationAndBias) {
  for (int choice = 0; choice < 8; ++choice) {
    ModelShape shape;
    shape.cutoff = (choice & 1) != 0 ? CutoffShape::smooth : CutoffShape::cosine;
    shape.activation = (choice & 2) != 0 ? Activation::gelu : Activation::celu;
    shape.biases = (choice & 4) != 0;
    shape.repulsion = choice % 3 == 0;
    use(shape);
    EXPECT_TRUE(matches_reference(random_molecule(20, 3, choice))) << "choice " << choice;
  }
}

TEST_P(EngineSuite, RepulsionHasItsOwnCutoff) {
  const std::shared_ptr<Model> changed = random_model(ModelShape{1, 2});
  for (const double radius : {2.5, 5.5}) {  // on either side of the features' two
    changed->repulsion = RepulsionTerm{{CutoffShape::cosine, radius}, {{0.6, 0.2, 1.5}}};
    use(std::make_shared<Model>(*changed));
    EXPECT_EQ(model().cutoff(), std::max(radius, 4.1));
    EXPECT_TRUE(matches_reference(random_molecule(27, 1, 2))) << radius;
  }
}

TEST_P(EngineSuite, HandlesAnyLayerWidths) {
  const std::vector<std::vector<int>> widths{{1}, {15, 7}, {31, 47, 3}, {63, 79}, {127, 2, 5, 9}, {290, 95}};
  for (const std::vector<int>& hidden : widths) {
    ModelShape shape;
    shape.hidden = hidden;
    shape.members = 2;
    use(shape);
    EXPECT_TRUE(matches_reference(random_molecule(5, 3, 5))) << "first width " << hidden[0];
    EXPECT_TRUE(matches_reference(random_molecule(70, 3, 5, 2.4))) << "first width " << hidden[0];
  }
}

TEST_P(EngineSuite, HandlesAnyCountsOfShiftsAndElements) {
  // elements, radial shifts, angular shifts, sections
  constexpr int counts[][4] = {{1, 1, 1, 1},  {2, 16, 8, 4},  {4, 16, 4, 8},
                               {2, 33, 9, 9}, {3, 70, 17, 2}, {12, 5, 2, 3}};
  for (const auto& [elements, radial_shifts, angular_shifts, sections] : counts) {
    use(ModelShape{elements, 2, radial_shifts, angular_shifts, sections});
    EXPECT_TRUE(matches_reference(random_molecule(30, elements, 6))) << radial_shifts << " radial shifts";
  }
}

TEST_P(EngineSuite, HandlesNarrowAndUnevenGaussians) {
  for (const bool narrow : {false, true}) {
    const std::shared_ptr<Model> changed = random_model(ModelShape{2, 1, 16, 8, 4});
    if (narrow) {
      changed->radial.eta = changed->angular.eta = 65.7F;
    } else {
      changed->radial.shifts[5] += 0.01F;
      changed->angular.shifts[2] -= 0.01F;
    }
    use(changed);
    EXPECT_TRUE(matches_reference(random_molecule(27, 2, 7, 1.5))) << "narrow: " << narrow;
  }
}

TEST_P(EngineSuite, HandlesManyNarrowGaussiansThatLeavePadding) {
  const std::shared_ptr<Model> narrow = random_model(ModelShape{2, 1, 40});
  narrow->radial.cutoff.radius = 5.1;
  narrow->radial.eta = 80;
  for (int shift = 0; shift < 40; ++shift)
    narrow->radial.shifts[shift] = static_cast<float>(0.8 + 0.1075 * shift);
  use(narrow);
  EXPECT_TRUE(matches_reference(random_molecule(27, 2, 7, 1.5)));
}

TEST_P(EngineSuite, BatchEqualsItsAtomsOneAtATime) {
  use(ModelShape{2, 1});
  // Centres of one element among ghosts of two, so that the batch size is the row count of the products.
  constexpr int most = 258;
  Structure atoms = random_molecule(most + 40, 2, 8, 2.3);
  std::fill_n(atoms.elements.begin(), most, 0);
  const System all = system(atoms);
  Neighborhood batch = all.cluster.neighborhood();
  Neighborhood single = batch;
  single.centre_count = 1;

  Request request;
  request.atom_energies = true;
  Evaluation sum;
  sum.forces.resize(3 * atoms.positions.size());
  sum.atom_energies.resize(atoms.size());
  for (int size = 1; size <= most; ++size, ++single.centres) {
    single.list.rebuilds = 2L * size;
    const Evaluation one = evaluate(engine(), single, request);
    sum.energy += one.energy;
    sum.atom_energies[size - 1] = one.atom_energies[size - 1];
    for (std::size_t index = 0; index < sum.forces.size(); ++index) sum.forces[index] += one.forces[index];
    if (size > 18 && (size + 1) % 16 > 2) continue;  // past the small tiles, look around multiples of 16
    batch.centre_count = size;
    batch.list.rebuilds = 2L * size + 1;
    ASSERT_TRUE(agree(evaluate(engine(), batch, request), sum, precision())) << size << " centres";
  }
}

TEST_P(EngineSuite, HandlesOneSoluteAmongManySolventAtoms) {
  use(ModelShape{4, 2});
  Structure solution = random_crystal(216, 2, 9, 2.1);
  solution.elements[50] = 2;
  solution.elements[51] = 3;
  EXPECT_TRUE(matches_reference(solution));
}

TEST_P(EngineSuite, DropsNoNeighbourWhenCompressed) {
  use(ModelShape{2, 1, 7, 2, 2});
  EXPECT_TRUE(matches_reference(random_crystal(8, 2, 10)));
  EXPECT_TRUE(matches_reference(random_crystal(8, 2, 10, 0.75)));  // about 600 neighbours an atom
  EXPECT_TRUE(matches_reference(random_crystal(8, 2, 10)));
}

TEST_P(EngineSuite, HandlesNoAtomsAndLoneAtoms) {
  use(ModelShape{});
  EXPECT_EQ(run(Structure{}).energy, 0);
  EXPECT_TRUE(matches_reference(random_molecule(1, 3, 1)));
  EXPECT_TRUE(matches_reference(random_molecule(27, 3, 1, 9)));
  EXPECT_TRUE(matches_reference(random_molecule(27, 3, 1, 4.2)));
}

}  // namespace
}  // namespace ani::test
