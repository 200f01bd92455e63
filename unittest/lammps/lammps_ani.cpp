// Input scripts, data files and restart files written for lammps-ani.

#include <cstdint>
#include <cstring>

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

// As in its data files: seven types in the order H C N O S F Cl, whichever are used.
const std::string seven_types = R"(units real
region box block 0 20 0 20 0 20
create_box 7 box
mass 1 1.008
mass 2 12.011
mass 3 14.007
mass 4 15.999
mass 5 32.06
mass 6 18.998
mass 7 35.45
create_atoms 4 single 5 5 5
create_atoms 1 single 6 5 5
create_atoms 1 single 4.8 5.9 5.2
)";

class LammpsAni : public LammpsTest {
 protected:
  // NAME.pt, and beside it what `ml-ani convert` would leave.
  void write_export(const std::string& name, const std::string& native) const {
    write(name + ".pt", "123456789");
    const std::string opening = "\"__metadata__\":{";
    // CRC-32's check value, padded to 32 bytes.
    const std::string entry = R"("source_checksum":"cbf43926",   )";
    std::string bytes = native;
    bytes.insert(bytes.find(opening) + opening.size(), entry);
    std::uint64_t header_size = 0;
    std::memcpy(&header_size, bytes.data(), sizeof header_size);
    header_size += entry.size();
    std::memcpy(bytes.data(), &header_size, sizeof header_size);
    write(name + ".safetensors", bytes);
  }

  void SetUp() override {
    LammpsTest::SetUp();
    write_export("model", read("tiny.safetensors"));
  }

  static std::string line(const std::string& words) {
    return seven_types + "pair_style @style " + words + "\npair_coeff * *\n";
  }
};

TEST_F(LammpsAni, ItsLineEqualsTheNewLinesThatTheLogShows) {
  const std::string output = run(line("4.1 model.pt cpu 2 pyaev half double") + record("old"), {2});
  EXPECT_THAT(output, AllOf(HasSubstr("types 1=H 2=C 3=N 4=O 5=unused"), Not(HasSubstr("WARNING: Pair")),
                            HasSubstr("pair_style ani device cpu ensemble 2 precision double\n")));
  const std::size_t first = output.find("pair_style ani device");
  const std::size_t end = output.find('\n', output.find("pair_coeff", first));
  run(seven_types + output.substr(first, end - first) + "\n" + record("new"));
  EXPECT_TRUE(same(state("old"), state("new")));
}

TEST_F(LammpsAni, DefaultsAreAllMembersAndAutomaticPrecision) {
  for (const char* words : {"4.1 model.pt cpu", "4.1 model.pt cpu -1 cuaev full single"}) {
    EXPECT_THAT(run(line(words) + "run 0\nminimize 0 0 1 1\n"),
                AllOf(HasSubstr("members 1 to 3 of 3"), HasSubstr("precision single"),
                      HasSubstr("precision double")));
  }
}

TEST_F(LammpsAni, AnotherCutoffIsIgnoredWithAWarning) {
  EXPECT_THAT(run(line("1.2 model.pt cpu") + record("short") + "clear\n" + line("4.1 model.pt cpu") +
                  record("right")),
              HasSubstr("the cutoff 1.2 differs from the model's 4.1"));
  EXPECT_TRUE(same(state("short"), state("right")));
}

TEST_F(LammpsAni, SurplusTypesMustHaveNoAtoms) {
  const std::string start = line("4.1 model.pt cpu");
  EXPECT_THAT(error_of(start + "create_atoms 5 single 15 15 15\nrun 0\n", {2}),
              HasSubstr("atom 4 (type 5) has no element"));
  EXPECT_THAT(error_of(start + "fix add all deposit 1 6 2 11 region box\nrun 4\n"),
              HasSubstr("(type 6) has no element"));
}

TEST_F(LammpsAni, OurAllowancesMayFollowItsLine) {
  const std::string long_steps = "fix move all nve\ntimestep 5\nrun 1\n";
  EXPECT_THAT(error_of(line("4.1 model.pt cpu") + long_steps), HasSubstr("allow timestep"));
  EXPECT_THAT(run(line("4.1 model.pt cpu allow timestep") + long_steps),
              HasSubstr("allow timestep: not checked"));
}

TEST_F(LammpsAni, AWrongLineShowsTheForm) {
  for (const char* words : {"4.1", "4.1 model.pt gpu", "4.1 model.pt cpu 0", "4.1 model.pt cpu 1 aev",
                            "4.1 model.pt cpu 1 pyaev full single extra"}) {
    EXPECT_THAT(error_of(line(words)), HasSubstr("CUTOFF MODEL cpu|cuda")) << words;
  }
}

TEST_F(LammpsAni, AMissingOrStaleConversionGivesTheCommand) {
  write("my models/fresh.pt", "weights");
  EXPECT_THAT(error_of(line("4.1 \"my models/fresh.pt\" cpu"), {2}),
              HasSubstr("ml-ani convert \"my models/fresh.pt\""));
  write("model.pt", "retrained");
  EXPECT_THAT(error_of(line("4.1 model.pt cpu")),
              AllOf(HasSubstr("is stale"), HasSubstr("ml-ani convert model.pt")));
}

TEST_F(LammpsAni, Tf32IsSaidToBeIgnored) {
  EXPECT_THAT(run(line("4.1 model.pt cpu"), {1, "LAMMPS_ANI_ALLOW_TF32=1"}),
              HasSubstr("LAMMPS_ANI_ALLOW_TF32 is set, and is ignored"));
}

TEST_F(LammpsAni, ItsPluginHoldingTheNameIsReported) {
  const std::string ours = "plugin load \"" + build_path("aniplugin.so") + "\"\n";
  const Launch without_plugins{1, "", "", "env -u LAMMPS_PLUGIN_PATH '" ANI_LMP "'"};
  EXPECT_THAT(run("plugin load \"" + build_path("unittest/lammps/librival_plugin.so") + "\"\n" + ours,
                  without_plugins),
              HasSubstr("has already registered pair style ani"));
  EXPECT_THAT(run(ours + ours, without_plugins), Not(HasSubstr("WARNING")));
}

TEST_F(LammpsAni, ARunOnItsLineRestarts) {
  run(line("4.1 model.pt cpu 2") + record("saved") + "write_restart saved.restart\n");
  run("read_restart saved.restart\n" + record("resumed"));
  EXPECT_TRUE(same(state("resumed"), state("saved")));
}

TEST_F(LammpsAni, ItsHybridRestartFileHasNoRecordAndOpens) {
  const std::string coefficients =
      "pair_coeff * * @style tiny O H NULL NULL\npair_coeff * 3*4 lj/cut 0.1 1.5\n";
  run(waters + "pair_style hybrid @style lj/cut 5\n" + coefficients + record("saved") +
      "write_restart saved.restart\n");
  std::string bytes = read("saved.restart");
  const std::size_t start = bytes.find("ML-ANI\xff\xff");
  std::int32_t length = 0;
  std::memcpy(&length, &bytes[start + 12], sizeof length);
  write("saved.restart", bytes.erase(start, 16 + length));
  run("read_restart saved.restart\n" + coefficients + record("resumed"), {2});
  EXPECT_TRUE(same(state("resumed"), state("saved"), Precision::float32));
}

// The sample is a dipeptide, written under "pair_style ani 5.1 ani2x.pt cpu 1 pyaev full single".
TEST_F(LammpsAni, ItsRestartFileOpens) {
  const std::string open = "read_restart \"@root/unittest/lammps/samples/lammps-ani.restart\"\n";
  EXPECT_THAT(error_of(open + "run 0\n", {2}),
              AllOf(HasSubstr("'ani2x.pt'"), HasSubstr("ml-ani download ani2x")));
  run(open + "pair_coeff * * tiny H C N O NULL NULL NULL\n" + record("named"));
  write_export("ani2x", read("tiny.safetensors"));
  EXPECT_THAT(run(open + record("alone") + "pair_coeff * *\n" + record("bare"), {2}),
              AllOf(HasSubstr("member 1 of 3"), HasSubstr("pair_style ani device cpu ensemble 1\n")));
  EXPECT_EQ(state("named").forces.size(), 66U);
  EXPECT_TRUE(same(state("alone"), state("named"), Precision::float32));
  EXPECT_TRUE(same(state("bare"), state("named"), Precision::float32));
}

}  // namespace
}  // namespace ani::test
