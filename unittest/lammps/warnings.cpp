// Each warning comes once where it should, and not where it should not.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

class Warning : public LammpsTest {
 protected:
  // How often a warning with this text reaches the log over two runs.
  int warnings(const std::string& text, const std::string& script, int ranks = 1) {
    const std::string output = run(script + "run 0\nrun 0\n", {ranks});
    EXPECT_EQ(occurrences(read("log.lammps"), text), occurrences(output, text));
    return occurrences(output, text);
  }
};
using EngineWarning = Warning;

TEST_F(Warning, MassesThatContradictTheElements) {
  const auto with = [&](const std::string& elements, const std::string& masses) {
    return waters + "pair_style @ani\npair_coeff * * tiny " + elements + "\n" + masses;
  };
  EXPECT_EQ(warnings("type 1 is H but has mass 15.999, that of O", with("H O O H", ""), 2), 1);
  EXPECT_EQ(warnings("type 3 is C but has mass 14.007, that of N", with("O H C H", "mass 3 14.007\n")), 1);
  EXPECT_EQ(warnings("type 3 is N but has mass 12.011", with("O H N H", "mass 3 12.011\nmass 2 3.024\n")), 1);
  const std::string any = "masses contradict";
  EXPECT_EQ(warnings(any, with("O H O H", "mass 1 16\nmass 2 1\n")), 0);
  EXPECT_EQ(warnings(any, with("O H C H", "mass 1 17.999\nmass 2 2.014\nmass 3 14.003\nmass 4 3.016\n")), 0);
  EXPECT_EQ(warnings(any, with("O H C H", "mass 1 11.967\nmass 2 3.024\nmass 3 2.939\nmass 4 4.032\n")), 0);
}

TEST_F(Warning, AnEnergyToleranceThatSelfEnergiesSatisfy) {
  const std::string text = "energy tolerance 0.0001 of minimize";
  EXPECT_EQ(warnings(text, waters + tiny() + "minimize 1e-4 0 1 1\nminimize 1e-4 0 1 1\n", 2), 1);
  EXPECT_EQ(warnings(text, waters + tiny("reference isolated") + "minimize 1e-4 0 1 1\n"), 0);
  EXPECT_EQ(warnings("of minimize", waters + tiny() + "minimize 0 1e-4 1 1\nminimize 1e-12 0 1 1\n"), 0);
}

TEST_F(Warning, ExchangeWithoutTheIsolatedReference) {
  const std::string gcmc = "fix exchange all gcmc 1 1 0 2 11 300 0 0.1 full_energy\n";
  EXPECT_EQ(warnings("Add 'reference isolated'", waters + tiny() + gcmc), 1);
  EXPECT_EQ(warnings("Add 'reference isolated'",
                     waters + tiny() + "fix probe all widom 1 1 2 11 300 full_energy\n"),
            1);
  EXPECT_EQ(warnings("Add 'reference isolated'", waters + tiny("reference isolated") + gcmc), 0);
}

TEST_F(Warning, FiniteDifferencesAtTheDefaultPrecision) {
  const std::string text = "takes finite differences";
  const std::string mapped = "atom_modify map yes\n" + waters;
  const std::string strain = "fix slopes all numdiff/virial 1 1e-6\n";
  EXPECT_EQ(warnings(text, mapped + tiny("") + "fix slopes all numdiff 1 1e-4\n", 2), 1);
  EXPECT_EQ(warnings(text, mapped + tiny("") + strain), 1);
  EXPECT_EQ(warnings(text, mapped + tiny("precision double") + strain), 0);
}

TEST_F(Warning, PhononCommandsGetThemToo) {
  EXPECT_THAT(
      run(one_water + "pair_style @ani\npair_coeff * * tiny H O\ndynamical_matrix all regular 1e-6\n"),
      HasSubstr("masses contradict"));
}

TEST_F(Warning, ABondToANullType) {
  const std::string system = bonded_waters + "special_bonds lj/coul 1 1 1\npair_style @ani\n";
  EXPECT_EQ(warnings("sees that bond as broken", system + "pair_coeff * * tiny O H O NULL\n", 2), 1);
  EXPECT_EQ(warnings("sees that bond as broken", system + "pair_coeff * * tiny O H NULL NULL\n"), 0);
}

TEST_F(Warning, NullAtomsWithNoOtherStyle) {
  const std::string model = "pair_style @ani\npair_coeff * * tiny O H NULL NULL\n";
  EXPECT_EQ(warnings("feel no pair force", waters + model), 1);
  EXPECT_EQ(warnings("feel no pair force", waters + "set type 3*4 type 2\n" + model), 0);
}

TEST_F(Warning, ATypePairTakenFromTheModel) {
  const auto under = [](const std::string& hybrid) {
    return waters + "pair_style " + hybrid +
           " @ani lj/cut 5\npair_coeff * * @style tiny O H O H\npair_coeff 1 3 lj/cut 0.1 2\n";
  };
  EXPECT_EQ(warnings("took types 1 and 3 away", under("hybrid")), 1);
  EXPECT_EQ(warnings("away from the model", under("hybrid/overlay")), 0);
}

TEST_F(EngineWarning, CoulombCountedTwice) {
  const std::string text = "counted twice";
  const std::string system = bonded_waters + "special_bonds lj/coul 1e-100 1e-100 1e-100\n";
  const std::string model = "pair_coeff * * @style tiny O H NULL NULL\n";
  const std::string overlay = "pair_style hybrid/overlay @ani coul/cut 5\npair_coeff * * coul/cut\n" + model;
  const std::string apart = model + "pair_coeff * 3*4 coul/";
  EXPECT_EQ(warnings(text, system + overlay, 2), 1);
  EXPECT_EQ(warnings(text, system + overlay + "set type 1*2 charge 0\n"), 0);
  // Bonds and angles reach every pair of a lone water.
  EXPECT_EQ(warnings(text, system + overlay + "set atom 4*12 type 3\n"), 0);
  EXPECT_EQ(warnings(text, system + "pair_style hybrid @ani coul/cut 5\n" + apart + "cut\n"), 0);
  EXPECT_EQ(warnings(text, system + "pair_style hybrid @ani coul/long 5\n" + apart +
                               "long\nkspace_style pppm 1e-3\n"),
            1);
}

TEST_F(EngineWarning, ACollapse) {
  // The atoms pass within 0.3 angstrom on the second rank, between two steps with output.
  const std::string passing = one_water + R"(pair_style @ani
pair_coeff * * tiny O H
set atom 2 x 10 y 10 z 10
set atom 3 x 10.3 y 10 z 11
group mover id 3
velocity mover set 0 0 -0.2
fix hold all setforce 0 0 0
fix move all nve
)";
  EXPECT_EQ(
      warnings("atom 2 (H) and atom 3 (H) are only 0.361 angstrom apart on step 4", passing + "run 10\n", 2),
      1);
  EXPECT_EQ(warnings("angstrom apart", passing + "run 5\n"), 1);
  EXPECT_EQ(warnings("angstrom apart", passing + "run 3\n"), 0);
}

}  // namespace
}  // namespace ani::test
