// mts, against the same impulse built from hybrid/scaled and against single evaluations of each model.

#include <array>
#include <cmath>
#include <filesystem>

#include "ani/io/model_file.h"
#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

const std::string dynamics = "timestep 0.02\nvelocity all create 300 7\nfix move all nve\n";
const std::string barostat = "timestep 0.02\nfix move all npt temp 300 300 10 aniso 1 1 50\n";

class MultipleSteps : public LammpsTest {
 protected:
  void SetUp() override {
    LammpsTest::SetUp();
    ModelShape shape = dispersion_shape();
    shape.elements = 4;
    write_model("dispersive.safetensors", shape, 3);
    shape.dispersion = false;
    write_model("undispersed.safetensors", shape, 3);

    // Its elements are in another order, and it sees less far.
    shape.members = 2;
    const auto fast = random_model(shape, 4);
    fast->elements = {"O", "N", "C", "H"};
    fast->radial.cutoff.radius = fast->repulsion->cutoff.radius = 3.2;
    write("short.safetensors", to_native(*fast));
  }

  static std::string with(const std::string& keywords, const std::string& model = "tiny") {
    return waters + "pair_style @ani precision double " + keywords + "\npair_coeff * * " + model +
           " O H O H\n";
  }

  // The positions and forces of `mts 3`, against those of F_fast + 3 (F_full - F_fast) on every third step.
  void expect_impulse(const std::string& full, const std::string& keywords, const std::string& fast_keywords,
                      const std::string& fast) {
    run(waters + "variable full equal 3*(step%3==0)\nvariable fast equal 1-v_full\n" +
            "pair_style hybrid/scaled v_full ani precision double v_fast ani precision double " +
            fast_keywords + "\npair_coeff * * ani 1 " + full + " O H O H\npair_coeff * * ani 2 " + fast +
            " O H O H\n" + dynamics + record("hybrid", "run 9") + record("hybrid_later", "run 2"),
        {1, "", "", "'" + build_path("lmp") + "'"});
    run(newton_settings().back() + with("mts 3 " + keywords, full) + dynamics + record("split", "run 9") +
            record("split_later", "run 2"),
        {2});
    for (const std::string when : {"", "_later"}) {
      const State expected = state("hybrid" + when), found = state("split" + when);
      EXPECT_TRUE(all_near(found.positions, expected.positions, 1e-10));
      EXPECT_TRUE(
          all_near(found.forces, expected.forces, tolerance(Precision::float64, largest(expected.forces))));
    }
  }

  // Of one model alone, on the positions that `frames` has for a step.
  State single_point(const std::string& keywords, const std::string& model, int step) {
    const std::string name = model + std::to_string(step) + std::to_string(keywords.size());
    run(with(keywords, model) + "read_dump frames " + std::to_string(step) + " x y z\n" + record_atoms(name));
    return state(name);
  }
  const std::string frames =
      "dump frames all custom 1 frames id x y z\ndump_modify frames format float %.17g\n";
};
using EngineMultipleSteps = MultipleSteps;

TEST_F(EngineMultipleSteps, TheFirstMemberGivesTheImpulse) { expect_impulse("tiny", "", "member 1", "tiny"); }

TEST_F(EngineMultipleSteps, AShorterModelGivesTheImpulse) {
  expect_impulse("tiny", "fast short", "", "short");
}

TEST_F(EngineMultipleSteps, DispersionBelongsToTheFullModel) {
  expect_impulse("dispersive", "", "member 1", "undispersed");
}

TEST_F(MultipleSteps, TheFastModelMayReachFurther) { expect_impulse("short", "fast tiny", "", "tiny"); }

TEST_F(MultipleSteps, AShortListMissesNoPairAsAtomsMove) {
  const std::string fly =
      "neighbor 1 bin\nvelocity all create 3e4 7\ntimestep 0.5\n"
      "fix move all nve/noforce\n";
  run(with("mts 50 fast short allow timestep allow overlap") + fly + record("split", "run 41") + "clear\n" +
      with("allow overlap", "short") + fly + record("alone", "run 41"));
  EXPECT_TRUE(all_near(state("split").forces, state("alone").forces, 1e-7));
}

TEST_F(EngineMultipleSteps, EnergiesAreTheFullModelsAndTheVirialIsHeld) {
  for (const auto& [keywords, fast_keywords, fast] :
       {std::array<std::string, 3>{"", "member 1", "tiny"}, {"fast short", "", "short"}}) {
    const std::string name = fast + "_split";
    // Nothing reads the virial on step 4.
    run(with("mts 4 " + keywords) + dynamics + frames + record(name, "run 6") + "clear\n" +
            with("mts 4 " + keywords) + dynamics + record(name + "4", "run 4"),
        {2});
    const State full4 = single_point("", "tiny", 4), fast4 = single_point(fast_keywords, fast, 4);
    const State full6 = single_point("", "tiny", 6), fast6 = single_point(fast_keywords, fast, 6);
    const State found = state(name);
    EXPECT_NEAR(found.energy, full6.energy, 1e-7);
    EXPECT_TRUE(all_near(found.forces, fast6.forces, 1e-7));
    EXPECT_TRUE(all_near(found.virial,
                         weighted_sum(1, fast6.virial, 1, weighted_sum(1, full4.virial, -1, fast4.virial)),
                         1e-6));
    EXPECT_NEAR(state(name + "4").energy, full4.energy, 1e-7);
    EXPECT_TRUE(all_near(state(name + "4").virial, full4.virial, 1e-6));
  }
}

TEST_F(MultipleSteps, PerAtomValuesAndMembersAreTheFullModels) {
  const std::string members = "compute members all pair ani\nfix read all ave/time 1 1 1 c_members[*]\n";
  const std::string print_members = print("members", {"f_read[1]", "f_read[3]"});
  for (const int steps : {4, 5}) {
    std::filesystem::remove(path("members"));
    run(with("mts 4") + dynamics + frames + members +
        replace_all(record_atoms("split"), "run 0", "run " + std::to_string(steps)) + print_members);
    const State full = single_point("", "tiny", steps), found = state("split");
    EXPECT_TRUE(all_near(found.atom_energies, full.atom_energies, 1e-7));
    EXPECT_TRUE(all_near(found.centroid_virials, full.centroid_virials, 1e-7));
    EXPECT_TRUE(all_near(
        numbers("members"),
        {single_point("member 1", "tiny", steps).energy, single_point("member  3", "tiny", steps).energy},
        1e-7));
  }
}

TEST_F(MultipleSteps, SinglePointsMinimisationsAndRerunsHaveTheFullForce) {
  const auto all = [&](const std::string& name) {
    return record(name + "_point") + record(name + "_rerun", "rerun frames dump x y z") +
           record(name + "_minimum", "minimize 0 0 3 30") + "clear\n";
  };
  run(with("") + dynamics + frames + "run 3\nclear\n" + with("") + all("plain") + with("mts 4") +
      all("split"));
  for (const std::string kind : {"_point", "_rerun", "_minimum"})
    EXPECT_TRUE(same(state("split" + kind), state("plain" + kind))) << kind;
}

TEST_F(EngineMultipleSteps, SplitAndRestartedRunsFollowTheUnbrokenOneUnderABarostat) {
  for (const std::string keywords : {"mts 4", "mts 4 fast short"}) {
    const std::string start = with(keywords) + "velocity all create 300 7\n" + barostat;
    run(start + "restart 6 at.*\n" + record("whole", "run 11") + "clear\n" + start + "run 5\nrun 0\n" +
        record("parts", "run 6"));
    run("read_restart at.6\n" + barostat + record("resumed", "run 5"), {2});
    EXPECT_TRUE(same(state("parts"), state("whole"))) << keywords;
    EXPECT_TRUE(same(state("resumed"), state("whole"))) << keywords;
  }
}

TEST_F(MultipleSteps, ARunWithoutSetUpDoesNotStartFromTheFullForce) {
  run(with("mts 4") + dynamics + record("whole", "run 6") + "clear\n" + with("mts 4") + dynamics +
      record("parts", "run 0\nrun 3 pre no\nrun 3 pre no"));
  EXPECT_TRUE(same(state("parts"), state("whole")));
}

TEST_F(MultipleSteps, WithNoVirialHeldItIsTheFullModelsAtSetUp) {
  run(with("mts 4") + dynamics + "reset_timestep 2\ncompute p all pressure NULL virial\n" +
      "variable w equal c_p[1]*vol/" + std::to_string(atm_per_kcal) +
      "\nfix first all ave/time 1 1 1 v_w file first format \" %.17g\" title1 \"\" title2 \"\"\nrun "
      "1\nclear\n" +
      with("") + record("full"));
  EXPECT_NEAR(numbers("first").at(1), state("full").virial[0], 1e-6);
}

TEST_F(MultipleSteps, TheLogGivesTheSizeOfTheCorrection) {
  const std::string output = run(with("mts 4") + "timestep 0.02\nrun 1\n" + record("full") + "clear\n" +
                                 with("member 1") + record("fast"));
  double squares = 0;
  for (const double gap : weighted_sum(1, state("full").forces, -1, state("fast").forces))
    squares += gap * gap;
  const std::string start = "mts correction: ";
  ASSERT_EQ(occurrences(output, start), 1);
  EXPECT_NEAR(std::stod(output.substr(output.find(start) + start.size())) / std::sqrt(squares / 72), 1, 0.01);
}

TEST_F(MultipleSteps, WhatCannotWorkIsRefused) {
  ModelShape hydrocarbons;
  hydrocarbons.elements = 2;
  write_model("hydrocarbons.safetensors", hydrocarbons);
  EXPECT_THAT(error_of(with("mts 4 member 2")), HasSubstr("only one member"));
  EXPECT_THAT(error_of(with("mts 0")), HasSubstr("'0' is no value for keyword 'mts'"));
  EXPECT_THAT(error_of(with("fast short")), HasSubstr("'fast' needs 'mts N'"));
  EXPECT_THAT(error_of(with("mts 2 fast absent"), {2}), HasSubstr("cannot find model 'absent'"));
  EXPECT_THAT(error_of(with("mts 2 fast hydrocarbons")), HasSubstr("has only H C, and type 1 is O"));
  EXPECT_THAT(error_of(with("mts 2") + dynamics + "run_style respa 2 2\nrun 1\n"),
              HasSubstr("run_style respa"));
}

TEST_F(MultipleSteps, TheOuterStepIsLimitedByTheLightestMass) {
  const std::string one_step = "fix move all nve/limit 0.01\nrun 1\n";
  EXPECT_THAT(error_of(with("mts 4") + "timestep 1\n" + one_step),
              AllOf(HasSubstr("every 4 fs"), HasSubstr("ani/repartition"), HasSubstr("allow timestep")));
  EXPECT_THAT(error_of(with("mts 5") + "timestep 1\nani/repartition all 3.024\n" + one_step),
              HasSubstr("every 5 fs"));
  run(with("mts 4") + "timestep 1\nani/repartition all 3.024\n" + one_step + "clear\n" +
      with("mts 4 allow timestep") + "timestep 1\n" + one_step);
}

TEST_F(MultipleSteps, TheFastModelIsFoundAgainWhereItWas) {
  run(with("mts 4 fast short") + dynamics + "run 2\nwrite_restart saved\n" + record("whole", "run 3"));
  run("shell mkdir elsewhere\nshell cd elsewhere\nread_restart ../saved\nfix move all nve\nrun 0\nshell cd "
      "..\n" +
      record("moved", "run 3"));
  EXPECT_TRUE(same(state("moved"), state("whole")));
}

}  // namespace
}  // namespace ani::test
