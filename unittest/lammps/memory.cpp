// Memory is reported in full, and does not grow.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

// The number after each such label.
Numbers numbers_after(const std::string& label, const std::string& output) {
  Numbers values;
  for (auto at = output.find(label); at != std::string::npos; at = output.find(label, at + 1)) {
    values.push_back(std::stod(output.substr(at + label.size(), 20)));
  }
  return values;
}

// In megabytes, between two "info memory". This is what malloc has handed out and not had back. The resident
// size is no measure of leaks: it follows where blocks happen to land, in huge pages and in threads' arenas.
double heap_growth(const std::string& output) {
  const Numbers sizes = numbers_after("Current reserved memory pool size:", output);
  return sizes.at(1) - sizes.at(0);
}

constexpr double level = 0.5;

std::string loop_of_clear(const std::string& in_each_pass = "") {
  return "variable pass loop 60\nlabel again\nclear\n" + one_water +
         "pair_style @ani member 1\npair_coeff * * tiny O H\nrun 0 post no\n" + in_each_pass +
         "if \"${pass} == 10 || ${pass} == 60\" then \"info memory\"\nnext pass\njump SELF again\n";
}

using EngineMemory = LammpsTest;
using Memory = LammpsTest;

TEST_F(EngineMemory, StaysLevelOverLoopsOfClear) { EXPECT_LT(heap_growth(run(loop_of_clear())), level); }

// Variables outlive `clear`.
TEST_F(Memory, TheMeasureSeesALeakOfTwentyKilobytesAPass) {
  const std::string leak = "variable leak${pass} string " + std::string(20000, 'x') + "\n";
  EXPECT_GT(heap_growth(run(loop_of_clear(leak))), level);
}

TEST_F(EngineMemory, StaysLevelWhileNptMovesTheBox) {
  const std::string output = run(waters +
                                 "pair_style @ani member 1\npair_coeff * * smooth O H O H\n"
                                 "timestep 0.05\nvelocity all create 300 7\nneigh_modify check no\n"
                                 "fix move all npt temp 300 300 5 iso 1 1 100\n" +
                                 record("start", "run 30") + "info memory\n" + record("end", "run 300") +
                                 "info memory\n" + print("side", {"lx"}) + record("fresh"));
  EXPECT_LT(heap_growth(output), level);
  EXPECT_GT(std::abs(numbers("side").at(0) - 6.6), 0.01);
  EXPECT_TRUE(same(state("end"), state("fresh"), Precision::float32));
}

TEST_F(Memory, TheReportCoversTheModelAndItsEngine) {
  const std::string output =
      run(one_water + "pair_style zero 5.2\npair_coeff * *\nrun 0\ninfo memory\n" +
          "pair_style @ani device cpu\npair_coeff * * ani1x O H\nrun 0\ninfo memory\n");
  const Numbers reported = numbers_after("memory allocation (min/avg/max) =", output);
  const double held = heap_growth(output);
  EXPECT_GT(held, 15);
  EXPECT_NEAR(reported.at(1) - reported.at(0), held, 0.25 * held);  // malloc pads aligned blocks
}

}  // namespace
}  // namespace ani::test
