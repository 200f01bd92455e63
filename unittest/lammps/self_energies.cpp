// Commands that compare energies are right by default, though totals are nearly all self energy.

#include <cmath>

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

using EngineSelfEnergies = LammpsTest;
using SelfEnergies = LammpsTest;

const std::string switched = "relative to isolated atoms from here on";
const std::string widom = "fix probe all widom 1 4 0 11 300 mol water region far full_energy";

std::string water_in_vacuum(const std::string& keywords = "") {
  return "atom_style bond\n" + one_water +
         "region far block 10 15 10 15 10 15\nmolecule water water.mol\nset group all mol 1\n" +
         "pair_style @ani precision double " + keywords + "\npair_coeff * * tiny O H\n";
}

const std::string water_molecule =
    "Water\n\n3 atoms\n\nCoords\n\n1 0 0 0\n2 0.96 0 0\n3 -0.24 0.93 0\n\nTypes\n\n1 1\n2 2\n3 2\n";

TEST_F(EngineSelfEnergies, AMinimiserStopsWhereItWouldWithoutThem) {
  for (const std::string minimiser : {"", "thermo_modify norm yes\n"}) {
    const std::string minimise = minimiser + "minimize 1e-4 0 100 1000\n" + print("steps", {"step"});
    run(waters + tiny("reference isolated") + minimise + "clear\n" + waters + tiny("") + minimise +
            record("total"),
        {2});
    const Numbers steps = numbers("steps");
    EXPECT_GT(steps.back(), 3);
    EXPECT_EQ(steps.back(), steps.at(steps.size() - 2));
    EXPECT_LT(state("total").energy, -1e4);
  }
}

TEST_F(SelfEnergies, AWeightedModelsAreWeightedInTheTolerance) {
  const auto minimise = [](const std::string& keywords) {
    return waters + "pair_style hybrid/scaled 0.3 @ani " + keywords + " 0.5 @ani " + keywords +
           "\npair_coeff * * @style 1 tiny O H O H\npair_coeff * * @style 2 smooth O H O H\n" +
           "minimize 1e-3 0 100 1000\n" + print("steps", {"step"}) + "clear\n";
  };
  run(minimise("reference isolated") + minimise(""));
  EXPECT_GT(numbers("steps").at(0), 3);
  EXPECT_EQ(numbers("steps").at(1), numbers("steps").at(0));
}

TEST_F(EngineSelfEnergies, SemiGrandSwapsFollowTheChemicalPotential) {
  for (const auto& [mu, type] : {std::pair{"3000 0", 1}, std::pair{"-3000 0", 3}}) {
    run(replace_all(one_water, "create_box 2 box", "create_box 3 box\nmass 3 14.007") +
        "pair_style @ani\npair_coeff * * tiny O H N\ngroup heavy id 1\n"
        "fix swap heavy atom/swap 1 5 11 300 semi-grand yes types 1 3 mu " +
        mu + "\nrun 2\n" + print("type", {"type[1]"}));
    EXPECT_EQ(numbers("type").back(), type) << mu;
  }
}

TEST_F(SelfEnergies, TheyStayUnlessACommandNeedsThemGoneAndThenStayGone) {
  const std::string flux =
      "compute k all ke/atom\ncompute u all pe/atom\ncompute w all centroid/stress/atom NULL virial\n"
      "compute flux all heat/flux k u w\n";
  const std::string output = run(waters + tiny("precision double reference isolated") + record("isolated") +
                                 tiny() + record("total") + "fix swap all atom/swap 1 1 11 300 types 1 3\n" +
                                 record("canonical") + "unfix swap\n" + flux + record("flux") +
                                 "uncompute flux\n" + record("later") + "write_restart saved\n");
  EXPECT_EQ(occurrences(output, switched), 1);
  EXPECT_LT(state("total").energy, state("isolated").energy - 1e4);
  EXPECT_TRUE(same(state("canonical"), state("total")));
  EXPECT_THAT(error_of(waters + tiny() + record_atoms("totals") + flux + "run 0\n"),
              HasSubstr("Add 'reference isolated'"));
  run("read_restart saved\n" + record("restarted"));
  for (const char* name : {"flux", "later", "restarted"})
    EXPECT_TRUE(same(state(name), state("isolated"))) << name;
}

TEST_F(SelfEnergies, AnExplicitTotalIsRefusedWithSuchACommand) {
  EXPECT_THAT(error_of(waters + tiny("reference total") +
                           "fix add all gcmc 1 1 0 2 11 300 0 0.1 full_energy\nrun 0\n",
                       {2}),
              AllOf(HasSubstr("'reference total'"), HasSubstr("fix gcmc")));
}

TEST_F(EngineSelfEnergies, AWidomMoleculeInVacuumCostsNothing) {
  write("water.mol", water_molecule);
  const std::string measure = "run 1\n" + print("factors", {"f_probe[2]"});
  run(water_in_vacuum() + widom + "\n" + measure + "pair_coeff * * smooth O H\n" + measure);
  EXPECT_TRUE(all_near(numbers("factors"), {1, 1}, 1e-6));
}

// An ideal gas at this chemical potential has P V / k T molecules, which is 20.
TEST_F(SelfEnergies, GcmcOfDistantMoleculesGivesAnIdealGas) {
  write("water.mol", water_molecule);
  run(R"(units real
atom_style bond
region box block 0 1000 0 1000 0 1000
create_box 2 box
mass 1 15.999
mass 2 1.008
neighbor 2 nsq
atom_modify sort 0 0
molecule water water.mol
pair_style @ani member 1
pair_coeff * * tiny O H
fix gas all gcmc 1 5 0 0 11 300 0 0 mol water pressure 8.1755e-4 full_energy
variable count equal atoms/3
fix mean all ave/time 1 400 500 v_count
run 500
)" + print("mean", {"f_mean"}));
  EXPECT_NEAR(numbers("mean").at(0), 20, 3);
}

TEST_F(SelfEnergies, AMoleculesEnergyThatCannotBeKnownOrIsWrongGetsTheLine) {
  write("water.mol", water_molecule);
  const std::string error = error_of(water_in_vacuum("allow overlay") + widom + "\nrun 1\n");
  const std::size_t start = error.find("'intra_energy ") + 1;
  const std::string line = error.substr(start, error.find('\'', start) - start);
  run(water_in_vacuum("allow overlay") + widom + " " + line + "\nrun 1\n" + print("factor", {"f_probe[2]"}));
  EXPECT_NEAR(numbers("factor").at(0), 1, 1e-6);
  EXPECT_THAT(error_of(water_in_vacuum() + widom + " intra_energy -47900\nrun 1\n"), HasSubstr(line));
}

}  // namespace
}  // namespace ani::test
