#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

const std::string repartition = "ani/repartition all 3.024\n";
const std::string write_masses =
    "run 0\nwrite_dump all custom masses mass modify sort id format float %.17g\n";

class Repartition : public LammpsTest {
 protected:
  Numbers masses() const { return dump_columns("masses")[0]; }

  // The eight waters', of which the first few are changed.
  static Numbers water_masses(int changed) {
    Numbers masses;
    for (int water = 0; water < 8; ++water) {
      const double hydrogen = water < changed ? 3.024 : 1.008;
      masses.insert(masses.end(), {18.015 - 2 * hydrogen, hydrogen, hydrogen});
    }
    return masses;
  }
};
using EngineRepartition = Repartition;

TEST_F(EngineRepartition, MoleculesKeepTheirMassAcrossRanksAndBoundaries) {
  const std::string shifted = waters + "change_box all triclinic\ndisplace_atoms all move -0.7 -0.6 -0.5\n";
  run(shifted + repartition + tiny() + write_masses, {4});
  EXPECT_TRUE(all_near(masses(), water_masses(8), 1e-12));
  run(shifted + tiny() + "group some type 2\nani/repartition some 3.024\nani/repartition some 3.024\n" +
      write_masses);
  EXPECT_TRUE(all_near(masses(), water_masses(4), 1e-12));
}

TEST_F(Repartition, TheTemperatureAndTheMomentumStay) {
  const std::string measure = "run 0\n" + print("motion", {"temp", "mass(all)*vcm(all,x)"});
  run(waters + "replicate 3 3 3\n" + tiny("") + "velocity all create 300 1 mom yes\n" + measure +
          repartition + measure,
      {2});
  const Numbers motion = numbers("motion");
  EXPECT_NEAR(motion[2], motion[0], 1);
  EXPECT_NEAR(motion[3], motion[1], 1e-12);
}

TEST_F(EngineRepartition, ARestartedRunIsRefusedUntilTheMassesAreBack) {
  // By then no hydrogen is near its oxygen.
  run(waters + tiny() + repartition + "group light type 2 4\ndisplace_atoms light move 1.4 1.4 1.4\n" +
      "write_restart saved\n");
  for (const std::string next : {"run 0\n", "write_restart saved\n"})
    EXPECT_THAT(error_of("read_restart saved\n" + next),
                HasSubstr("'ani/repartition GROUP MASS' straight after"));
  run("read_restart saved\n" + repartition + write_masses, {2});
  EXPECT_TRUE(all_near(masses(), water_masses(8), 1e-12));
}

TEST_F(Repartition, AnMlMmRunKnowsItsElementsAndMissesItsMasses) {
  const std::string region = "group first molecule 1\nfix ml first ani/mm tiny\n";
  run(bonded_waters + "bond_style harmonic\nbond_coeff * 400 1\npair_style lj/cut 3\npair_coeff * * 0.1 1\n" +
      repartition + region + "run 0\nwrite_restart saved\n");
  EXPECT_THAT(error_of("read_restart saved\n" + region + "run 0\n"),
              HasSubstr("straight after read_restart"));
  run("read_restart saved\n" + region + repartition + write_masses);
  EXPECT_TRUE(all_near(masses(), water_masses(8), 1e-12));
}

TEST_F(Repartition, ANewAtomHasItsTypesMassAndADataFileStaysReadable) {
  run(waters + tiny() + repartition + "run 0\ncreate_atoms 1 single 2.2 2.2 2.2\n" + write_masses +
      "write_data written.data\nclear\nread_data written.data\n");
  EXPECT_EQ(masses().back(), 15.999);
}

TEST_F(Repartition, BadInputIsRefused) {
  EXPECT_THAT(error_of(waters + "ani/repartition all 6.1\n", {2}), HasSubstr("lighter than its hydrogens"));
  EXPECT_THAT(error_of(one_water + "create_atoms 2 single 5 5 5\n" + repartition),
              AllOf(HasSubstr("atom 4"), HasSubstr("none within")));
  EXPECT_THAT(
      error_of(one_water + "create_atoms 2 single 0.1 0.2 -1.2\ncreate_atoms 2 single 0.1 0.2 -1.9\n" +
               repartition),
      HasSubstr("another hydrogen"));
  EXPECT_THAT(error_of(waters + "group heavy type 1\nani/repartition heavy 3\n"), HasSubstr("no hydrogen"));
  EXPECT_THAT(error_of(waters + "ani/repartition absent 3\n"), HasSubstr("no group 'absent'"));
  EXPECT_THAT(error_of(waters + "ani/repartition all -1\n"), HasSubstr("at least 0.9"));
  EXPECT_THAT(error_of(waters + "ani/repartition all\n"), HasSubstr("a group and a mass"));
}

TEST_F(Repartition, ADataFileBringsBackTheSameTemperature) {
  const std::string heavier = "ani/repartition all 3.024\n";
  const auto temperature = [&](const std::string& name) {
    return tiny() + "run 0\n" + print(name, {"temp"});
  };
  run(waters + "replicate 2 2 2\nvelocity all create 300 1\n" + heavier + temperature("saved") +
          "write_data heavy.data\nclear\nunits real\nread_data heavy.data\n" + heavier + temperature("read"),
      {2});
  EXPECT_NEAR(numbers("saved").at(0), 300, 1);
  EXPECT_NEAR(numbers("read").at(0), numbers("saved").at(0), 1e-9);
}

TEST_F(Repartition, AnInsertedMoleculeHasItsTypesMasses) {
  write("hydroxyl", "\n2 atoms\n\nCoords\n\n1 0 0 0\n2 1 0 0\n\nTypes\n\n1 1\n2 2\n");
  run(waters + "molecule first hydroxyl\nani/repartition all 3.024\nchange_box all x final 0 30\n" + tiny() +
      "create_atoms 0 single 12 3 3 mol first 1\nmolecule second hydroxyl\nregion far block 20 21 2 3 2 3\n"
      "fix add all deposit 1 0 1 1 region far mol second\nrun 2\n" +
      print("mass", {"mass(all)"}));
  EXPECT_NEAR(numbers("mass").at(0), 8 * 18.015 + 2 * 17.007, 1e-9);
}

}  // namespace
}  // namespace ani::test
