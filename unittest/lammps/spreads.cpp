// Whatever a user can read from fix pair belongs to the present positions.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

class EngineSpreads : public LammpsTest {
 protected:
  // After the script, the fix must hold what a new one finds in a new LAMMPS.
  void expect_fresh(const std::string& script, int interval, int ranks = 1) {
    const auto fix = [](int steps) {
      return "fix spreads all pair " + std::to_string(steps) + " @style energy_std 1 force_std 1\n";
    };
    const auto dump = [](const std::string& name) {
      return "write_dump all custom " + name + " f_spreads[*] modify sort id format float %.17g\n";
    };
    run(waters + tiny() + fix(interval) + script + dump("held") + "write_restart saved\n", {ranks});
    run("read_restart saved\n" + fix(1) + "run 0\n" + dump("fresh"));
    for (const int column : {0, 1}) {
      const Numbers expected = dump_columns("fresh").at(column);
      EXPECT_GT(largest(expected), 0.1);
      EXPECT_TRUE(all_near(dump_columns("held").at(column), expected, 1e-7));
    }
  }
};
using Spreads = EngineSpreads;

const std::string dynamics = "timestep 0.1\nvelocity all create 3000 7\nfix move all nve\n";

TEST_F(EngineSpreads, AfterASecondRunOfNoSteps) {
  expect_fresh("run 0\ndisplace_atoms all random 0.1 0.1 0.1 7\nrun 0\n", 1, 2);
}

TEST_F(EngineSpreads, AfterMonteCarloMoves) {
  expect_fresh("group gas type 2\nfix shift gas gcmc 1 0 8 2 11 20000 0 0.2 full_energy\nrun 2\n", 1);
}

TEST_F(EngineSpreads, AfterAMinimisationThatEndsOnAnyStep) {
  expect_fresh("minimize 1e-2 0 100 1000\n", 1000);
}

TEST_F(Spreads, AfterARunThatEndsBetweenItsSteps) { expect_fresh(dynamics + "run 3\n", 2); }

TEST_F(Spreads, UnderRespa) { expect_fresh(dynamics + "run_style respa 2 2 pair 1\nrun 2\n", 2); }

TEST_F(Spreads, BesideFiniteDifferences) { expect_fresh("fix slopes all numdiff/virial 1 1e-2\nrun 1\n", 1); }

TEST_F(Spreads, BetweenItsStepsTheyAreFreshForThermoAndRefusedForADump) {
  const auto with_interval = [](const std::string& steps) {
    return waters + tiny() + dynamics + "fix spreads all pair " + steps + " @style force_std 1\n";
  };
  const std::string trace =
      "compute worst all reduce max f_spreads\nthermo_style custom step c_worst\nthermo 1\n"
      "fix trace all print 1 \"$(c_worst:%.17g)\" screen no title \"\" file ";
  run(with_interval("1") + trace + "each\nrun 4\nclear\n" + with_interval("10") + trace + "tenth\nrun 4\n");
  EXPECT_TRUE(all_near(numbers("tenth"), numbers("each"), 1e-9));
  EXPECT_THAT(error_of(with_interval("10") + "dump often all custom 5 often f_spreads\nrun 10\n"),
              HasSubstr("compatible time"));
}

}  // namespace
}  // namespace ani::test
