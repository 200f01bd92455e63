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

}  // namespace
}  // namespace ani::test
