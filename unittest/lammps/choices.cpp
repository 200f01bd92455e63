// Which model, elements, engine and GPU a run gets, and what the log says of them.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

using Lookup = LammpsTest;

TEST_F(Lookup, FoldersAreSearchedInOrder) {
  const auto found = [&] {
    const std::string output =
        run(waters + "pair_style @ani\npair_coeff * * ani1x O H O H\n", {1, "LAMMPS_POTENTIALS=none:shelf"});
    return output.substr(output.find("ML-ANI model"));
  };
  EXPECT_THAT(found(), HasSubstr("model ANI-1x, checksum 860130fe"));
  for (const char* file :
       {"data/ml-ani/ani1x.safetensors", "shelf/ani1x.safetensors", "ani1x.safetensors", "ani1x"}) {
    write(file, read("tiny.safetensors"));
    EXPECT_THAT(found(), HasSubstr(path(file) + "\n"));
  }
}

TEST_F(Lookup, TypeLabelsGiveTheElements) {
  run(waters + "mass * 1\npair_style @ani\npair_coeff * * tiny O H N C\n" + record("named") +
      "labelmap atom 1 O 2 H 3 N 4 C\n"
      "pair_coeff * * smooth H H H H\npair_coeff * * tiny\n" +
      record("labelled"));
  EXPECT_TRUE(same(state("labelled"), state("named")));
}

TEST_F(Lookup, TheLogStatesWhatRuns) {
  run(one_water + "pair_style @ani ensemble 2\npair_coeff * * ani1x O H\nrun 0\n");
  EXPECT_THAT(read("log.lammps"),
              AllOf(HasSubstr("model ANI-1x, checksum 860130fe"), HasSubstr("members 1 to 2 of 8"),
                    HasSubstr("types 1=O 2=H"), HasSubstr("ML-ANI engine "), HasSubstr("precision single"),
                    HasSubstr("@Article{Smith2018")));
}

using EngineChoices = LammpsTest;

TEST_F(EngineChoices, LaterRunsKeepTheEngine) {
  const std::string output = run(waters + tiny() + "run 0\nrun 0\nrun 1\nminimize 0 0 1 1\nrun 0\n");
  EXPECT_EQ(occurrences(output, "ML-ANI engine"), 1);
  EXPECT_EQ(occurrences(output, "ML-ANI model"), 1);
}

TEST_F(EngineChoices, PartitionsKnowTheirRankOnTheNode) {
  // That rank picks the GPU. The first partition never gets here, so asking it would hang.
  run("variable side world 0 1 2\nif \"${side} == 0\" then \"jump SELF done\"\n" + waters + tiny() +
          "run 0\nlabel done\n",
      {3, "", "-partition 3x1"});
  EXPECT_THAT(read("log.lammps.1"), HasSubstr("rank 1 on its node"));
  EXPECT_THAT(read("log.lammps.2"), HasSubstr("rank 2 on its node"));
}

class TwoGpus : public LammpsTest {
 protected:
  void SetUp() override {
    LammpsTest::SetUp();
    if (launcher().find("emulated") == std::string::npos) GTEST_SKIP() << "it needs the emulator's two GPUs";
  }
  const std::string script = one_water + "pair_style ani\npair_coeff * * tiny O H\nrun 0\n";
};

TEST_F(TwoGpus, EachIsNamed) {
  EXPECT_THAT(run(script, {2}),
              AllOf(testing::ContainsRegex("ML-ANI engine [^\n]*GPU 0"),
                    testing::ContainsRegex("rank 1: [^\n]*GPU 1"), Not(HasSubstr("hold back"))));
}

TEST_F(TwoGpus, ARankWithoutOneIsReported) {
  write("hide", "[ \"$OMPI_COMM_WORLD_RANK\" = 0 ] || export CUDA_VISIBLE_DEVICES=\nexec \"$@\"\n");
  EXPECT_THAT(run(script, {2, "", "", "sh hide " + launcher()}), HasSubstr("rank 1 will hold back"));
}

}  // namespace
}  // namespace ani::test
