// Other pair styles, bonds and kspace beside the model.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

using EngineHybrid = LammpsTest;

State mixed(double a, const State& first, double b, const State& second) {
  return {a * first.energy + b * second.energy,
          weighted_sum(a, first.virial, b, second.virial),
          first.positions,
          weighted_sum(a, first.forces, b, second.forces),
          weighted_sum(a, first.atom_energies, b, second.atom_energies),
          weighted_sum(a, first.atom_virials, b, second.atom_virials),
          weighted_sum(a, first.centroid_virials, b, second.centroid_virials)};
}

TEST_F(EngineHybrid, NullTypesAreInvisible) {
  run(waters + "pair_style @ani precision double allow uncoupled\npair_coeff * * tiny O H NULL NULL\n" +
      record("hidden") + "group others type 3 4\ndelete_atoms group others compress no\n" +
      record("deleted"));
  State expected = state("deleted");
  expected.forces.resize(72);
  EXPECT_TRUE(same(state("hidden"), expected));
}

TEST_F(EngineHybrid, ModelPlusLennardJonesEqualsTheSeparateRuns) {
  for (const std::string& newton : newton_settings()) {
    run(newton + waters +
            "pair_style @ani precision double allow uncoupled\npair_coeff * * tiny O H NULL NULL\n" +
            record_atoms("model") + "pair_style lj/cut 5\npair_coeff * * 0 1\npair_coeff * 3*4 0.1 1.5\n" +
            record_atoms("lj") +
            "pair_style hybrid @ani precision double lj/cut 5\npair_coeff * * @style tiny O H NULL NULL\n"
            "pair_coeff * 3*4 lj/cut 0.1 1.5\n" +
            record_atoms("hybrid") +
            "pair_style hybrid/overlay lj/cut 5 @ani precision double\npair_coeff * * lj/cut 0 1\n"
            "pair_coeff * 3*4 lj/cut 0.1 1.5\npair_coeff * * @style tiny O H NULL NULL\n" +
            record_atoms("overlay"),
        {2});
    const State expected = mixed(1, state("model"), 1, state("lj"));
    EXPECT_TRUE(same(state("hybrid"), expected)) << newton;
    EXPECT_TRUE(same(state("overlay"), expected)) << newton;
  }
}

TEST_F(EngineHybrid, TwoModelsMixUnderHybridScaled) {
  for (const std::string& newton : newton_settings()) {
    run(newton + waters + tiny() + record_atoms("tiny") + "pair_coeff * * smooth O H O H\n" +
        record_atoms("smooth") +
        "pair_style hybrid/scaled 0.3 @ani precision double 0.7 @ani precision double\n"
        "pair_coeff * * @style 1 tiny O H O H\npair_coeff * * @style 2 smooth O H O H\n" +
        record_atoms("scaled"));
    EXPECT_TRUE(same(state("scaled"), mixed(0.3, state("tiny"), 0.7, state("smooth")))) << newton;
  }
}

TEST_F(EngineHybrid, FixAdaptScalesEveryResult) {
  run(waters + tiny() + record_atoms("full") +
      "variable share equal 0.25+0.25*step\n"
      "fix ramp all adapt 1 pair @style scale * * v_share reset yes\n" +
      record_atoms("quarter") + record("ramped", "run 2") + "unfix ramp\n" + record("reset"));
  EXPECT_TRUE(same(state("quarter"), mixed(0.25, state("full"), 0, state("full"))));
  EXPECT_TRUE(same(state("ramped"), mixed(0.75, state("reset"), 0, state("reset"))));
  EXPECT_NEAR(state("reset").energy, state("full").energy, 1e-6);
}

TEST_F(EngineHybrid, SpecialWeightsChangeNothing) {
  run(waters + tiny() + record("atomic") + "clear\n" + bonded_waters + tiny() +
      "special_bonds lj/coul 1 1 1\n" + record("1") + "special_bonds lj/coul 0.5 0.5 0.5\n" + record("0.5") +
      "special_bonds lj/coul 1e-100 1e-100 1e-100\n" + record("1e-100"));
  for (const char* weight : {"1", "0.5", "1e-100"})
    EXPECT_TRUE(same(state(weight), state("atomic"))) << weight;
}

TEST_F(EngineHybrid, KspaceKeepsBondedNeighboursAtEveryWeight) {
  const std::string pppm = "kspace_style pppm 1e-3\nkspace_modify mesh 8 8 8 gewald 0.5\n";
  run(waters + tiny() + record("model"));
  for (const std::string weight : {"0", "0.5", "1"}) {
    const std::string system =
        bonded_waters + "special_bonds lj/coul " + weight + " " + weight + " " + weight + "\n";
    run(system + "pair_style coul/long 5\npair_coeff * *\n" + pppm + record("coulomb") + "clear\n" + system +
        "pair_style hybrid/overlay @ani precision double allow overlay coul/long 5\npair_coeff * * "
        "coul/long\n"
        "pair_coeff * * @style tiny O H O H\n" +
        pppm + record("both"));
    EXPECT_TRUE(same(state("both"), mixed(1, state("model"), 1, state("coulomb")))) << weight;
  }
}

TEST_F(EngineHybrid, ZeroWeightsHideNothingFromTheModel) {
  run(waters + tiny() + record("atomic") +
          "write_dump all custom frame id x y z modify format float %.17g\nclear\n" + bonded_waters + tiny() +
          record("default") + record("again") + "special_bonds lj/coul 1 0 1\n" + record("angles") +
          "special_bonds lj/coul 0 0 0\n" + record("rerun", "rerun frame dump x y z box no"),
      {2});
  for (const char* name : {"default", "again", "angles", "rerun"})
    EXPECT_TRUE(same(state(name), state("atomic"))) << name;
}

TEST_F(EngineHybrid, ZeroWeightsStillHoldForOtherStyles) {
  run(bonded_waters + "pair_style lj/cut 5\npair_coeff * * 0 1\npair_coeff * 3*4 0.1 1.5\n" + record("lj") +
      "pair_style @ani precision double allow uncoupled\npair_coeff * * tiny O H NULL NULL\n" +
      record("model") +
      "pair_style hybrid @ani precision double lj/cut 5\npair_coeff * * @style tiny O H NULL NULL\n"
      "pair_coeff * 3*4 lj/cut 0.1 1.5\n" +
      record("both"));
  EXPECT_TRUE(same(state("both"), mixed(1, state("model"), 1, state("lj"))));
}

TEST_F(EngineHybrid, AFullPairCoeffResetsTheScale) {
  const std::string output =
      run(waters + tiny() + record("full") +
          "variable half equal 0.5\nfix halve all adapt 1 pair @style scale * * v_half\n"
          "run 0\nunfix halve\n" +
          record("left") + "pair_coeff * * tiny O H O H\n" + record("reset"));
  EXPECT_TRUE(same(state("left"), mixed(0.5, state("full"), 0, state("full"))));
  EXPECT_TRUE(same(state("reset"), state("full")));
  EXPECT_EQ(occurrences(output, "ML-ANI scale 0.5"), 2);
}

TEST_F(EngineHybrid, ASubstyleGivesItsMembersAndSpreads) {
  const auto outputs = [](const std::string& name) {
    return "compute members all pair @style\nfix spreads all pair 1 @style force_std 1\n"
           "thermo_style custom step c_members[*]\nrun 0\n" +
           print(name, {"c_members[1]", "c_members[3]"}) + "write_dump all custom " + name +
           ".dump f_spreads modify sort id format float %.17g\nclear\n";
  };
  run(waters +
          "pair_style hybrid lj/cut 5 @ani precision double\npair_coeff * * @style tiny O H NULL NULL\n"
          "pair_coeff * 3*4 lj/cut 0.1 1.5\n" +
          outputs("hybrid") + waters + "group others type 3 4\ndelete_atoms group others compress no\n" +
          tiny() + outputs("alone"),
      {2});
  Numbers spreads = dump_columns("alone.dump")[0];
  EXPECT_GT(largest(spreads), 1);
  spreads.resize(24);
  EXPECT_TRUE(all_near(dump_columns("hybrid.dump")[0], spreads, 1e-7));
  EXPECT_TRUE(all_near(numbers("hybrid"), numbers("alone"), 1e-6));
}

using Hybrid = LammpsTest;

TEST_F(Hybrid, GroupGroupGivesTheCouplingToNullAtoms) {
  const std::string measure =
      "group solute type 1 2\ngroup solvent type 3 4\ncompute across solute group/group solvent\n"
      "thermo_style custom c_across\nrun 0\n" +
      print("energies", {"c_across"}) + "clear\n";
  run(waters + "pair_style lj/cut 5\npair_coeff * * 0.1 1.5\n" + measure + waters +
      "pair_style hybrid @ani lj/cut 5\npair_coeff * * @style tiny O H NULL NULL\npair_coeff * 3*4 lj/cut "
      "0.1 1.5\n" +
      measure);
  EXPECT_NEAR(numbers("energies").at(1), numbers("energies").at(0), 1e-10);
}

TEST_F(Hybrid, RespaWithTheModelOnTheOuterLevelEqualsVerlet) {
  const std::string start =
      bonded_waters + "special_bonds lj/coul 1 1 1\n" + tiny() + "timestep 0.05\nfix move all nve\n";
  run(start + record("verlet", "run 4") + "clear\n" + start + "run_style respa 2 2 bond 1 pair 2\n" +
      record("respa", "run 4"));
  EXPECT_TRUE(same(state("respa"), state("verlet")));
}

}  // namespace
}  // namespace ani::test
