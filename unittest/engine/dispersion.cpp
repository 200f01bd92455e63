// The dispersion's place at the engine boundary. TorchANI's cases and the finite differences test its values.

#include <cmath>

#include "ani/error.h"
#include "ani/reference/reference_engine.h"
#include "engine/engine_suite.h"

namespace ani::test {
namespace {

class CountingExchange : public GhostExchange {
 public:
  explicit CountingExchange(const std::vector<int>& owners) : owners_(owners) {}

  void fill_ghosts(double* values) override {
    ++calls;
    for (std::size_t atom = 0; atom < owners_.size(); ++atom) values[atom] = values[owners_[atom]];
  }

  int calls = 0;

 private:
  const std::vector<int>& owners_;
};

// first + factor * (second - first), for all that the members' weights act on.
Evaluation extrapolated(Evaluation first, const Evaluation& second, double factor) {
  const auto stretch = [&](auto& values, const auto& others) {
    for (std::size_t at = 0; at < values.size(); ++at) values[at] += factor * (others[at] - values[at]);
  };
  first.energy += factor * (second.energy - first.energy);
  stretch(first.virial, second.virial);
  for (auto array : {&Evaluation::forces, &Evaluation::atom_energies, &Evaluation::atom_virials,
                     &Evaluation::centroid_virials})
    stretch(first.*array, second.*array);
  first.member_energies = second.member_energies;
  return first;
}

// The densest cell takes coordination numbers so far from every reference that C6 tends to 1.
TEST_P(EngineSuite, DispersionMatchesTheReferenceAtAnyDensity) {
  ModelShape shape = dispersion_shape();
  shape.elements = 5;
  shape.members = 1;
  use(shape);
  for (const double spacing : {2.6, 1.9, 1.45}) {
    Structure crystal = random_crystal(8, 5, 3, spacing);
    crystal.elements[2] = no_element;
    const System atoms = system(crystal);
    EXPECT_TRUE(agree(evaluate(engine(), atoms, everything()), evaluate(reference(), atoms, everything()),
                      precision()))
        << spacing;
  }
}

TEST_P(EngineSuite, DispersionHasAWeightOfItsOwn) {
  use(dispersion_shape());
  const System atoms = system(random_molecule(9, 3, 4));
  const Evaluation plain =
      evaluate(*make_reference_engine(Potential(random_model(smooth_shape()))), atoms, everything());
  const Evaluation whole = evaluate(reference(), atoms, everything());
  ASSERT_LT(whole.energy, plain.energy - 10);

  Request request = everything();
  request.dispersion_weight = 0;
  EXPECT_TRUE(agree(evaluate(engine(), atoms, request), plain, precision()));
  request.dispersion_weight = 4;
  EXPECT_TRUE(agree(evaluate(engine(), atoms, request), extrapolated(plain, whole, 4), precision()));

  request = everything();
  request.member_weights.assign(3, -0.5);
  request.scale = 1 / -1.5;
  Evaluation weighted = evaluate(engine(), atoms, request);
  for (double& energy : weighted.member_energies) energy /= request.scale;
  EXPECT_TRUE(agree(weighted, whole, precision()));
}

TEST_P(EngineSuite, DispersionExchangesOnceOnEveryRank) {
  use(dispersion_shape());
  const System crystal = system(random_crystal(8, 3, 5, 2.4));
  Neighborhood atoms = crystal.cluster.neighborhood();
  const Evaluation expected = evaluate(engine(), atoms, everything());
  atoms.owners = nullptr;
  EXPECT_THROW(evaluate(engine(), atoms, everything()), Error);

  CountingExchange exchange(crystal.owners);
  atoms.exchange = &exchange;
  EXPECT_TRUE(identical(evaluate(engine(), atoms, everything()), expected));
  EXPECT_EQ(exchange.calls, 1);

  Request without = everything();
  without.dispersion_weight = 0;
  evaluate(engine(), atoms, without);
  EXPECT_EQ(exchange.calls, 1);

  atoms.centre_count = 0;  // as on a rank with no atoms of the model's
  EXPECT_EQ(evaluate(engine(), atoms, everything()).energy, 0);
  EXPECT_EQ(exchange.calls, 2);
}

TEST_P(EngineSuite, OnlyTheDispersionReadsTheLongList) {
  use(dispersion_shape());
  const System molecule = system(random_molecule(9, 3, 6));
  Neighborhood atoms = molecule.cluster.neighborhood();
  const std::vector<int> no_neighbors(atoms.atom_count);
  atoms.short_list = atoms.list;
  atoms.short_cutoff = model().network_cutoff();
  atoms.list.counts = no_neighbors.data();
  const Evaluation expected =
      evaluate(*make_reference_engine(Potential(random_model(smooth_shape()))), molecule, everything());
  EXPECT_TRUE(agree(evaluate(engine(), atoms, everything()), expected, precision()));
}

TEST_P(EngineSuite, DispersionRecoversFromAPositionThatIsNotFinite) {
  use(dispersion_shape());
  Structure molecule = random_molecule(5, 3, 7);
  molecule.positions[3].y = std::nan("");
  EXPECT_TRUE(run(molecule).status.bad_atom);
  EXPECT_TRUE(run(random_molecule(3, 3, 8)).status.trusted());
}

}  // namespace
}  // namespace ani::test
