// Fixes that add, remove and retype atoms in the middle of a run.

#include <cmath>

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

const std::string water_molecule = R"(Water

3 atoms
2 bonds

Coords

1 0 0 0
2 0.96 0 0
3 -0.24 0.93 0

Types

1 1
2 2
3 2

Bonds

1 1 1 2
2 1 1 3
)";

class EngineChangingAtoms : public LammpsTest {
 protected:
  // The last step of the run must equal a new LAMMPS's first. Returns the run's output.
  std::string expect_fresh(const std::string& system, const std::string& fixes, int ranks = 1) {
    const std::string model = "pair_style @ani precision double\npair_coeff * * tiny O H N C\n";
    std::string output = run(
        system + "mass 3 14.007\nmass 4 12.011\n" + model + "region cell block 0 6.6 0 6.6 0 6.6\n" + fixes +
            record("changed", "run 6") + print("counts", {"atoms"}) + "write_restart changed.restart\n",
        {ranks});
    run("read_restart changed.restart\n" + record("fresh"));
    EXPECT_TRUE(same(state("changed"), state("fresh")));
    return output;
  }
  double atom_count() const { return numbers("counts").back(); }
};

TEST_F(EngineChangingAtoms, DepositOfANewElement) {
  expect_fresh(waters + "set type 4 type 2\n",
               "fix add all deposit 3 4 2 11 region cell near 1.1 attempt 200\n", 2);
  EXPECT_EQ(atom_count(), 27);
}

TEST_F(EngineChangingAtoms, Evaporation) {
  expect_fresh(waters, "fix remove all evaporate 2 3 cell 11\n", 2);
  EXPECT_EQ(atom_count(), 15);
}

TEST_F(EngineChangingAtoms, Swaps) {
  expect_fresh(waters, "fix swap all atom/swap 1 3 11 1e6 types 1 3\n" + record("start"));
  EXPECT_GT(std::abs(state("changed").energy - state("start").energy), 0.1);
}

TEST_F(EngineChangingAtoms, GrandCanonicalMonteCarlo) {
  const std::string output =
      expect_fresh(waters, "group gas type 2\nfix exchange gas gcmc 1 4 2 2 11 20000 -100 0.3 full_energy\n");
  EXPECT_NE(atom_count(), 24);
  EXPECT_THAT(output, HasSubstr("relative to isolated atoms"));
}

TEST_F(EngineChangingAtoms, WidomInsertionsLeaveNoTrace) {
  // Many of the trial atoms overlap others, which is no collapse.
  const std::string output = expect_fresh(waters, "fix probe all widom 2 25 4 11 300 full_energy\n");
  EXPECT_EQ(atom_count(), 24);
  EXPECT_THAT(output, Not(HasSubstr("angstrom apart")));
}

TEST_F(EngineChangingAtoms, AWidomAtomInVacuumCostsNothing) {
  run(one_water +
      "pair_style @ani precision double\npair_coeff * * tiny O H\n"
      "region far block 10 15 10 15 10 15\nfix probe all widom 1 3 1 11 300 region far full_energy\nrun 1\n" +
      print("factor", {"f_probe[2]"}));
  EXPECT_NEAR(numbers("factor").at(0), 1, 1e-6);
}

TEST_F(EngineChangingAtoms, ExcludingAMoleculeEqualsDeletingIt) {
  run(waters + tiny("precision double reference isolated allow exclusion") + record("whole") +
      "group last id 22 23 24\nneigh_modify exclude group last all\n" + record("excluded") +
      "neigh_modify exclude none\ndelete_atoms group last compress no\n" + record("deleted"));
  State expected = state("deleted");
  expected.forces.resize(72);
  EXPECT_TRUE(same(state("excluded"), expected));
  EXPECT_GT(std::abs(state("whole").energy - expected.energy), 0.1);
}

TEST_F(EngineChangingAtoms, ADepositedMoleculeWithClassicalBondsStopsTheRun) {
  write("water.mol", water_molecule);
  EXPECT_THAT(error_of(R"(units real
atom_style bond
region box block 0 20 0 20 0 20
create_box 2 box bond/types 1 extra/bond/per/atom 2 extra/special/per/atom 2
mass 1 15.999
mass 2 1.008
bond_style harmonic
bond_coeff * 450 0.96
pair_style @ani
pair_coeff * * tiny O H
molecule water water.mol
fix add all deposit 1 0 2 11 region box mol water
run 4
)"),
              HasSubstr("is counted twice"));
}

}  // namespace
}  // namespace ani::test
