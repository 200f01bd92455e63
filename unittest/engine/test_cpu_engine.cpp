// What is particular to the CPU engine: its threads, its instruction sets and the floating-point mode.

#include <gmock/gmock.h>

#include <cstdlib>
#include <limits>

#include "ani/cpu/cpu_engine.h"
#include "ani/error.h"
#include "ani/reference/reference_engine.h"
#include "engine/plain_matrix_unit.h"
#include "support/compare.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {
namespace {

TEST(CpuEngine, ThreadsAgreeWithOneWhenTheirCachesOverflow) {
  const Potential potential(random_model(ModelShape{2, 1}));
  // Copies of one molecule far apart in space, whose atoms are 2^14 apart in index and so share cache slots.
  const Structure molecule = random_molecule(64, 2, 1);
  constexpr int copies = 3, spacing = 1 << 14;
  const System one = make_system(molecule, 5);
  const Neighborhood small = one.cluster.neighborhood();
  const int slots = static_cast<int>(small.list.table.row_stride), atoms = copies * spacing;
  std::vector<double> positions(3 * std::size_t{atoms});
  std::vector<int> types(atoms), counts(atoms), centres, table(std::size_t{atoms} * slots);
  Neighborhood large = small;
  for (int index = 0; index < copies * 64; ++index) {
    const int source = index / copies, first = index % copies * spacing, atom = first + source;
    for (int axis = 0; axis < 3; ++axis) positions[3 * atom + axis] = small.positions(source, axis);
    for (int slot = 0; slot < slots; ++slot)
      table[atom * slots + slot] = first + small.list.table(source, slot);
    types[atom] = small.types[source];
    counts[atom] = small.list.counts[source];
    centres.push_back(atom);
  }
  large.atom_count = large.owned_count = atoms;
  large.centre_count = copies * 64;
  large.positions.data = positions.data();
  large.types = types.data();
  large.centres = centres.data();
  large.list.counts = counts.data();
  large.list.table.data = table.data();

  const Request request = request_everything(0, 1);
  const Evaluation alone = evaluate(*make_cpu_engine(potential, Precision::float32, 1), large, request);
  const auto threaded = make_cpu_engine(potential, Precision::float32, 4);
  const Evaluation first = evaluate(*threaded, large, request);
  EXPECT_TRUE(agree(first, alone, Precision::float32));
  EXPECT_TRUE(identical(evaluate(*threaded, large, request), first));
}

TEST(CpuEngine, ThreadsThatDivideTheMembersAgreeWithTheReference) {
  ModelShape shape = dispersion_shape();
  shape.members = 6;
  const Potential potential(random_model(shape));
  const System molecule = make_system(random_molecule(30, shape.elements, 1), potential.model().cutoff());
  Request request = request_everything(1, 5);
  request.atom_energies = false;  // they would keep the members together
  request.member_weights = {-2, 0.5, 1, 0.25, 3};
  const Evaluation expected = evaluate(*make_reference_engine(potential), molecule, request);
  for (const int threads : {2, 3, 11}) {
    const auto engine = make_cpu_engine(potential, Precision::float64, threads);
    const Evaluation found = evaluate(*engine, molecule, request);
    EXPECT_TRUE(agree(found, expected, Precision::float64)) << threads;
    EXPECT_TRUE(identical(evaluate(*engine, molecule, request), found));
  }
}

// With so many elements, bands of rows lack whole slices of features, and a second system meets the stale
// ones.
TEST(CpuEngine, AMatrixUnitKeepsSixteenBitsOnSparseFeatures) {
  const Potential potential(random_model(ModelShape{7, 2, 16, 8, 4, {70, 33}}));
  cpu::InstructionSet stand_in = cpu::chosen_instruction_set();
  stand_in.matrix_unit = &plain_matrix_unit();
  for (const cpu::InstructionSet& set : {stand_in, cpu::chosen_instruction_set()}) {
    const auto engine = make_cpu_engine(potential, Precision::float32, 1, set);
    for (const int rare_every : {2, 40}) {
      Structure structure = random_molecule(200, 7, rare_every);
      for (int atom = 0; atom < 200; ++atom) structure.elements[atom] *= atom % rare_every == 0 ? 1 : 0;
      const System system = make_system(structure, 6);
      const Request request = request_everything(0, 2);
      const Evaluation expected = evaluate(*make_reference_engine(potential), system, request);
      EXPECT_TRUE(all_near(evaluate(*engine, system, request).forces, expected.forces,
                           0x1p-15 * largest(expected.forces)));
    }
  }
}

TEST(CpuEngine, CountsItsWeightsAndItsAtoms) {
  const Potential potential(random_model(ModelShape{1, 8, 16, 8, 4, {256, 192}}));
  const std::size_t weights = 8 * sizeof(float) * (49 * 256 + 257 * 192 + 193);
  EXPECT_EQ(potential.model().memory_bytes(), weights);

  const System molecule = make_system(random_molecule(20, 1, 1), 5);
  const auto engine = make_cpu_engine(potential, Precision::float32, 1);
  const auto growth = [&](const Neighborhood& atoms, int members) {
    const std::size_t before = engine->memory_bytes();
    Request request;
    request.member_count = members;
    evaluate(*engine, atoms, request);
    return static_cast<double>(engine->memory_bytes() - before);
  };
  Neighborhood atoms = molecule.cluster.neighborhood();
  growth(atoms, 4);
  EXPECT_NEAR(growth(atoms, 8), weights, 0.1 * weights);  // four more members, each with its transpose

  constexpr int many = 5000;  // ghosts, each with two copies of its position and the sums of a force
  std::vector<double> positions(atoms.positions.data, atoms.positions.data + 60);
  positions.resize(3 * std::size_t{many});
  const std::vector<int> types(many, 1);
  atoms.atom_count = many;
  atoms.positions.data = positions.data();
  atoms.types = types.data();
  EXPECT_NEAR(growth(atoms, 8), 90 * many, 11 * many);
}

TEST(CpuEngine, LeavesDenormalsOnForTheCaller) {
  const Potential potential(random_model(ModelShape{}));
  evaluate(*make_cpu_engine(potential, Precision::float32, 1), make_system(random_molecule(8, 3, 1), 5),
           Request{});
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  EXPECT_GT(smallest_normal / 4, 0);
}

TEST(CpuEngine, EnvironmentForcesAnInstructionSet) {
  setenv("ML_ANI_SIMD", "baseline", 1);
  EXPECT_EQ(cpu::chosen_instruction_set().key, "baseline");
  setenv("ML_ANI_SIMD", "mmx", 1);
  EXPECT_THAT(cpu::chosen_instruction_set, testing::ThrowsMessage<Error>(testing::AllOf(
                                               testing::HasSubstr("'mmx'"), testing::HasSubstr("baseline"))));
  unsetenv("ML_ANI_SIMD");
}

}  // namespace
}  // namespace ani::test
