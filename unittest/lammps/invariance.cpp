// What must change no result: the skin, ranks and threads, the shape of the cell, and the order of types.

#include <cmath>

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

using EngineInvariance = LammpsTest;

TEST_F(EngineInvariance, SkinChangesNothing) {
  run(waters + tiny() + "neighbor 0 bin\n" + record_atoms("0") + "neighbor 2 bin\n" + record_atoms("2") +
      "neighbor 4 bin\n" + record_atoms("4"));
  EXPECT_TRUE(same(state("2"), state("0")));
  EXPECT_TRUE(same(state("4"), state("0")));
}

TEST_F(EngineInvariance, NewtonRanksAndTilesChangeNothing) {
  const std::string system = bonded_waters + "special_bonds lj/coul 1 1 1\n" + tiny();
  run(system + record_atoms("plain"));
  std::vector<std::string> settings{"off off"};
  if (newton_settings().size() > 1) settings.insert(settings.end(), {"on on", "on off", "off on"});
  std::string script;
  for (std::size_t index = 0; index < settings.size(); ++index) {
    script +=
        "clear\nnewton " + settings[index] + "\n" + system + record_atoms("bricks" + std::to_string(index));
    script += "comm_style tiled\nbalance 0 rcb\n" + record_atoms("tiles" + std::to_string(index));
  }
  run(script, {3});
  for (std::size_t index = 0; index < settings.size(); ++index) {
    EXPECT_TRUE(same(state("bricks" + std::to_string(index)), state("plain"))) << settings[index];
    EXPECT_TRUE(same(state("tiles" + std::to_string(index)), state("plain"))) << settings[index];
  }
}

TEST_F(EngineInvariance, AMoleculeDriftsAcrossEmptyRanks) {
  for (const std::string& newton : newton_settings()) {
    run(newton + "processors 4 1 1\n" + one_water +
            "pair_style @ani precision double\npair_coeff * * tiny O H\n"
            "displace_atoms all move -18 0 0\nfix spreads all pair 1 @style energy_std 1 force_std 1\n" +
            record_atoms("start") +
            "velocity all set 1.75 0 0\nfix hold all setforce 0 0 0\nfix move all nve\n"
            "fix trace all print 1 \"$(pe:%.17g)\" file trace screen no title \"\"\n"
            "run 20\nunfix hold\nunfix trace\n" +
            record_atoms("end"),
        {4});
    EXPECT_NEAR(state("end").positions[0], 17.1, 1e-9);
    EXPECT_TRUE(same(state("end"), state("start")));
    EXPECT_TRUE(all_near(numbers("trace"), Numbers(21, state("start").energy), 1e-6));
  }
}

TEST_F(EngineInvariance, ACellSmallerThanTheCutoffEqualsItsSupercell) {
  run("units real\nread_data \"@root/unittest/reference/ani1x-diamond.data\"\n"
      "pair_style @ani precision double\npair_coeff * * smooth C\n" +
      record("cell") + "replicate 2 1 3\n" + record("supercell"));
  State expected = state("cell");
  expected.energy *= 6;
  expected.virial = weighted_sum(6, expected.virial, 0, expected.virial);
  const Numbers forces = expected.forces;
  for (int copy = 1; copy < 6; ++copy)
    expected.forces.insert(expected.forces.end(), forces.begin(), forces.end());
  EXPECT_TRUE(same(state("supercell"), expected));
}

TEST_F(EngineInvariance, AFarOriginChangesNothingInSinglePrecision) {
  run(waters + "change_box all triclinic xy final 1.1 xz final -0.7 yz final 0.9 remap units box\n" +
      tiny("precision single") + record("near") +
      "change_box all x delta 1e5 1e5 y delta -3e4 -3e4 remap units box\n" + record("far"));
  EXPECT_GT(state("far").positions[0], 9e4);
  EXPECT_TRUE(same(state("far"), state("near"), Precision::float32));
}

// From 0 to `total` by step 6. fix deform acts after a step's forces, so the run must go on a little longer.
std::string ramp(const std::string& total) {
  return "variable rate equal 0\nvariable change equal " + total + "*((step<6)*step/6+(step>=6))\n";
}

TEST_F(EngineInvariance, ShearThroughAFlip) {
  run(waters + "change_box all triclinic xy final 3 remap units box\n" + tiny() + ramp("1") +
      "fix shear all deform 1 xy variable v_change v_rate remap x\n" + record("sheared", "run 8") +
      print("tilt", {"xy"}) + "clear\n" + waters + "change_box all triclinic xy final 4 remap units box\n" +
      tiny() + record("unflipped"));
  EXPECT_NEAR(numbers("tilt").at(0), 4 - 6.6, 1e-9);
  EXPECT_TRUE(same(state("sheared"), state("unflipped")));
}

TEST_F(EngineInvariance, CompressionDuringARunDropsNoNeighbour) {
  // Sides of 4.5 leave less than a third of the volume.
  run(waters + tiny() + ramp("-2.1") +
      "neigh_modify check no\nfix squeeze all deform 1 x variable v_change v_rate "
      "y variable v_change v_rate z variable v_change v_rate\n" +
      record("squeezed", "run 8") + "clear\n" + waters +
      "change_box all x final 0 4.5 y final 0 4.5 z final 0 4.5 remap units box\n" + tiny() +
      record("fresh"));
  EXPECT_TRUE(same(state("squeezed"), state("fresh")));
}

TEST_F(EngineInvariance, PermutedTypesGiveTheSameResult) {
  ModelShape seven;
  seven.elements = 7;
  write_model("seven.safetensors", seven);
  run(waters + "mass * 1\npair_style @ani precision double\npair_coeff * * seven S H F Cl\n" +
      record("first") +
      "group sulfur type 1\nset type 3 type 1\nset group sulfur type 3\npair_coeff * * seven F H S Cl\n" +
      record("permuted") + "pair_coeff * * seven S H F Cl\n" + record("swapped"));
  EXPECT_TRUE(same(state("permuted"), state("first")));
  EXPECT_GT(std::abs(state("swapped").energy - state("first").energy), 1e-3);
}

TEST_F(EngineInvariance, ThreadsChangeNothing) {
  const std::string system = waters + "replicate 2 2 2\n" + tiny("member 1") +
                             "timestep 0.05\nvelocity all create 300 7\nfix move all nve\n";
  run(system + record("one", "run 2"));
  run(system + record("three", "run 2"), {1, "OMP_NUM_THREADS=3"});
  EXPECT_TRUE(same(state("three"), state("one"), Precision::float32));
}

}  // namespace
}  // namespace ani::test
