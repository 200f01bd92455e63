#include <filesystem>

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

using EngineRestart = LammpsTest;
using Restart = LammpsTest;

const std::string save = record("saved") + "write_restart saved.restart\n";
const std::string resume = "read_restart saved.restart\n";

TEST_F(EngineRestart, FiftyAndFiftyStepsEqualAHundredOnAnyRanks) {
  const std::string start = waters +
                            "pair_style @ani precision double member 2 reference isolated\n"
                            "pair_coeff * * smooth O H O H\ntimestep 0.02\nvelocity all create 300 7\n";
  const std::string move = "fix move all nve\n";
  run(start + move + "restart 50 at.*\n" + record("whole", "run 100"));
  run("read_restart at.50\n" + move + record("same", "run 50"));
  run("read_restart at.50\n" + move + record("other", "run 50"), {3});
  EXPECT_TRUE(same(state("same"), state("whole")));
  EXPECT_TRUE(same(state("other"), state("whole")));
}

TEST_F(EngineRestart, AHybridNeedsPairCoeffAgain) {
  const std::string lj = "pair_coeff * 3*4 lj/cut 0.1 1.5\n";
  run(waters +
      "pair_style hybrid @ani precision double member 2 lj/cut 5\n"
      "pair_coeff * * @style tiny O H NULL NULL\n" +
      lj + save);
  run(resume + "pair_coeff * * @style tiny O H NULL NULL\n" + lj + record("full") + "clear\n" + resume +
          "pair_coeff * * @style\n" + lj + record("bare"),
      {2});
  EXPECT_TRUE(same(state("full"), state("saved")));
  EXPECT_TRUE(same(state("bare"), state("saved")));
}

TEST_F(Restart, ABarePairCoeffOrANewPairStyleKeepsTheModel) {
  run(waters + tiny() + save);
  run(resume + "pair_coeff * *\n" + record("bare") + "pair_style @ani precision double\n" +
      record("restyled"));
  EXPECT_TRUE(same(state("bare"), state("saved")));
  EXPECT_TRUE(same(state("restyled"), state("saved")));
}

TEST_F(Restart, TheScaleIsKept) {
  run(waters + tiny() + "variable half equal 0.5\nfix halve all adapt 1 pair @style scale * * v_half\n" +
      save);
  run(resume + record("resumed"));
  EXPECT_TRUE(same(state("resumed"), state("saved")));
}

TEST_F(Restart, AMovedModelIsFoundByName) {
  write("old place/model.safetensors", read("tiny.safetensors"));
  run(waters + "pair_style @ani precision double\npair_coeff * * \"old place/model.safetensors\" O H O H\n" +
      save);
  run("shell mkdir elsewhere\nshell cd elsewhere\nread_restart ../saved.restart\nshell cd ..\n" +
      record("run_moved"));
  std::filesystem::rename(path("old place"), path("new"));
  run(resume + record("model_moved"), {2, "LAMMPS_POTENTIALS=new"});
  EXPECT_TRUE(same(state("run_moved"), state("saved")));
  EXPECT_TRUE(same(state("model_moved"), state("saved")));
}

TEST_F(Restart, AMissingModelIsNamedAndPairCoeffRepairsIt) {
  run(waters + tiny() + save);
  std::filesystem::rename(path("tiny.safetensors"), path("renamed.safetensors"));
  EXPECT_THAT(error_of(resume + "run 0\n", {2}),
              AllOf(HasSubstr("cannot find model 'tiny'"), HasSubstr("pair_coeff * * MODEL O H O H")));
  // Without the model, the atoms can still be had and the record passes through.
  run(resume + "write_data rescued.data\nwrite_restart saved.restart\n");
  EXPECT_THAT(read("rescued.data"), HasSubstr("24 atoms"));
  run(resume + "pair_coeff * * renamed O H O H\n" + record("repaired"));
  EXPECT_TRUE(same(state("repaired"), state("saved")));
}

TEST_F(Restart, AChangedModelIsRefusedUntilNamedAgain) {
  run(waters + tiny() + save + "pair_coeff * * smooth O H O H\n" + record("smooth"));
  write("tiny.safetensors", read("smooth.safetensors"));
  EXPECT_THAT(error_of(resume + "run 0\n"), AllOf(HasSubstr("has changed"), HasSubstr("checksum")));
  EXPECT_THAT(error_of(resume + "pair_coeff * *\n"), HasSubstr("has changed"));
  run(resume + "pair_coeff * * tiny O H O H\n" + record("accepted"));
  EXPECT_TRUE(same(state("accepted"), state("smooth")));
}

TEST_F(Restart, ADamagedOrNewerRecordIsRefused) {
  run(waters + tiny() + save);
  const std::string bytes = read("saved.restart");
  const std::size_t version = bytes.find("ML-ANI\xff\xff") + 8;
  write("saved.restart", std::string(bytes).replace(version, 1, "\x03"));
  EXPECT_THAT(error_of(resume, {2}), HasSubstr("has version 3"));
  write("saved.restart", std::string(bytes).replace(version + 7, 1, "\x7f"));
  EXPECT_THAT(error_of(resume, {2}), HasSubstr("truncated or damaged"));
}

// Acetylene, as in unittest/reference, with "pair_style ani precision double member 2" and "ani1x H C".
TEST_F(Restart, Version1StillOpens) {
  const std::string output =
      run("read_restart \"@root/unittest/lammps/samples/version-1.restart\"\n" + record("old"));
  EXPECT_THAT(output,
              AllOf(HasSubstr("checksum 860130fe"), HasSubstr("member 2 of 8"), HasSubstr("1=H 2=C")));
  EXPECT_NEAR(state("old").energy, -48503.84023737, 1e-6);
}

// The sample is step 6 of this run, and holds the virial of step 4.
TEST_F(Restart, Version2StillOpens) {
  const std::string move = "fix move all nve\n";
  run("units real\nread_data \"@root/unittest/reference/ani1x-dipeptide.data\"\n"
      "pair_style ani precision double ensemble 2 mts 4\npair_coeff * * ani1x O N H C\ntimestep 0.25\n" +
      move + record("whole", "run 7"));
  run("read_restart \"@root/unittest/lammps/samples/version-2.restart\"\n" + move + record("old", "run 1"));
  EXPECT_TRUE(same(state("old"), state("whole")));
}

}  // namespace
}  // namespace ani::test
