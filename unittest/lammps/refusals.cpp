// Set-ups that LAMMPS would run to a wrong result are refused, and their correct neighbours are not.

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

// Each script ends before its run. The style's line has @allow where a keyword may go.
struct Case {
  const char* name;
  std::string script;
  const char* message = "";    // empty for a correct input
  const char* allowance = "";  // that lifts the refusal
  const char* command = "run 0";
};

void PrintTo(const Case& input, std::ostream* stream) { *stream << input.name; }

std::string alone(const std::string& elements = "O H O H") {
  return "pair_style @ani @allow\npair_coeff * * tiny " + elements + "\n";
}

std::string with(const std::string& hybrid, const std::string& other,
                 const std::string& elements = "O H O H") {
  return "pair_style " + hybrid + " @ani @allow " + other + "\npair_coeff * * @style tiny " + elements + "\n";
}

const std::string half = "O H NULL NULL";
const std::string solvent = with("hybrid", "lj/cut 5", half) + "pair_coeff * 3*4 lj/cut 0.1 1.5\n";
const std::string coulomb = with("hybrid/overlay", "coul/cut 5", half) + "pair_coeff * * coul/cut\n";
const std::string ewald = "kspace_style ewald 1e-3\n";
const std::string one_solute = "set atom 4*12 type 3\nmass 3 1.0e3\n";
const std::string harmonic = "bond_style harmonic\nbond_coeff * 450 0.96\n";
const std::string moving = "fix move all nve\n";

// Two oxygens that drift as told, and a bond between them that does nothing.
std::string two_atoms(double distance, double speed, const std::string& charge = "0") {
  return R"(units real
atom_style full
region box block 0 40 0 40 0 40
create_box 2 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
mass * 15.999
create_atoms 1 single 19 10 10
create_atoms 2 single )" +
         std::to_string(19 + distance) + " 10 10\nset atom 1 charge " + charge + "\nset atom 2 charge -" +
         charge + "\ngroup mover id 2\nvelocity mover set " + std::to_string(speed) +
         " 0 0\nfix hold all setforce 0 0 0\n" + moving;
}
const std::string bonded = "bond_style zero\nbond_coeff 1\ncreate_bonds single/bond 1 1 2\n";
const std::string long_range =
    with("hybrid/overlay", "coul/long 8", "O O") + "pair_coeff * * coul/long\n" + ewald;

// A bent chain of four atoms with one term of a kind.
std::string chain(const std::string& kind, const std::string& style, const std::string& coefficients) {
  return "units real\natom_style molecular\nregion box block 0 20 0 20 0 20\ncreate_box 1 box " + kind +
         "/types 2 extra/" + kind + "/per/atom 1 extra/special/per/atom 3\nmass 1 12.011\n" +
         "create_atoms 1 single 9 9 9\ncreate_atoms 1 single 10.5 9 9\ncreate_atoms 1 single 11 10.4 9\n" +
         "create_atoms 1 single 12 10.4 10\n" + alone("C") + kind + "_style " + style + "\n" + coefficients +
         "create_bonds single/" + kind + " 1 1 2 3" + (kind == "angle" ? "\n" : " 4\n");
}

const Case any_engine[] = {
    {"SwappedMasses", waters + alone("H O O H"), "type 1 is H but has mass 15.999, that of O", "elements"},
    {"NitrogenForCarbon", waters + alone("O H C H") + "mass 3 14.007\n", "type 3 is C but has mass 14.007",
     "elements"},
    {"CarbonForRepartitionedNitrogen", waters + alone("O H N H") + "mass 3 12.011\nmass 2 3.024\n",
     "type 3 is N", "elements"},
    {"SwappedIsotopes", waters + alone("H O H O") + "mass 1*3 18\nmass 2 2.014\nmass 4 2.014\n",
     "has mass 2.014", "elements"},
    {"SodiumForOxygen", waters + alone() + "mass 3 22.99\n", "that of Na", "elements"},
    {"RoundedMasses", waters + alone() + "mass 1 16\nmass 2 1\n"},
    {"Isotopes", waters + alone("O H C H") + "mass 1 17.999\nmass 2 2.014\nmass 3 14.003\nmass 4 3.016\n"},
    {"RepartitionedMasses",
     waters + alone("O H C H") + "mass 1 11.967\nmass 2 3.024\nmass 3 2.939\nmass 4 4.032\n"},
    {"HydroxylAtNitrogensWeight", waters + alone() + "mass 1 14.007\nmass 2 3\n"},
    {"OneMassForAll", waters + alone() + "mass * 12.011\n"},
    {"AMassThatFreezes", waters + alone() + "mass 1 1e6\n"},
    {"MassesInAPhononCommand", one_water + alone("H O"), "masses contradict", "elements",
     "dynamical_matrix all regular 1e-6"},
    {"LabelOfAnotherElement", waters + alone() + "labelmap atom 1 O 2 H 3 N 4 HW\n", "type 3 has the label N",
     "elements"},
    {"ForceFieldLabels", waters + alone() + "labelmap atom 1 Os 2 Ho 3 OW 4 HW\n"},

    {"AnIon", bonded_waters + alone() + "set atom 1 charge 0.2\n", "sum to 1, as an ion's", "charge"},
    {"AnIonAmongNullAtoms", bonded_waters + solvent + "set atom 24 charge 1.4\n"},
    {"RoundedCharges", bonded_waters + alone() + "set atom 1 charge -0.7\n"},

    {"FemtosecondsForPicoseconds",
     replace_all(one_water, "real", "metal") + alone("O H") + moving + "timestep 0.5\n", "steps of 500 fs",
     "", "run 1"},
    {"FiveFemtoseconds", one_water + alone("O H") + moving + "timestep 5\n", "mass 1.008 survives",
     "timestep", "run 1"},
    {"ALongStepWithNoSetUp", one_water + alone("O H") + moving + "run 0\ntimestep 5\n", "steps of 5 fs",
     "timestep", "run 1 pre no"},
    {"HeavyHydrogensAtFourFemtoseconds", one_water + alone("O H") + moving + "mass 2 4\ntimestep 4\n", "", "",
     "run 1"},
    {"ALongStepThatMovesNothing", one_water + alone("O H") + "timestep 500\n", "", "", "run 1"},
    {"ALongOuterStepOfRespa", one_water + alone("O H") + moving + "timestep 4\nrun_style respa 2 8 pair 1\n",
     "", "", "run 1"},

    {"ABondToANullAtom",
     bonded_waters + with("hybrid", "lj/cut 5", "O H O NULL") +
         "pair_coeff * 4 lj/cut 0 1\nset group all charge 0\n",
     "sees that bond as broken", "uncoupled"},
    {"NullAtomsWithNoStyle", waters + alone(half), "feel no pair force", "uncoupled"},
    {"NullAtomsWithStyleZero", waters + with("hybrid", "zero 5", half) + "pair_coeff * 3*4 zero\n",
     "feel no pair force", "uncoupled"},
    {"ANullAtomDeposited",
     waters + "set type 3*4 type 1\n" + alone(half) +
         "region cell block 0 6 0 6 0 6\nfix add all deposit 1 3 2 11 region cell\n",
     "feel no pair force", "uncoupled", "run 3"},
    {"NullTypesWithNoAtoms", waters + "set type 3*4 type 2\n" + alone(half)},

    {"AnAngle", chain("angle", "harmonic", "angle_coeff * 50 109\n"), "harmonic angle of atom 1 (C)",
     "overlay"},
    {"ADihedral", chain("dihedral", "harmonic", "dihedral_coeff * 1 1 3\n"), "harmonic dihedral", "overlay"},
    {"AnImproper", chain("improper", "harmonic", "improper_coeff * 1 0\n"), "harmonic improper", "overlay"},
    {"AHybridsRealAngle",
     chain("angle", "hybrid zero harmonic", "angle_coeff 1 harmonic 50 109\nangle_coeff 2 zero\n"),
     "harmonic angle", "overlay"},
    {"AHybridsZeroAngle",
     chain("angle", "hybrid zero harmonic", "angle_coeff 2 harmonic 50 109\nangle_coeff 1 zero\n")},
    {"ConstrainedBonds", bonded_waters + alone() + harmonic + "fix hold all shake 1e-4 20 0 b 1\n"},
    {"BondsAmongNullAtoms", bonded_waters + solvent + harmonic +
                                "group solute type 1 2\ndelete_bonds solute multi remove special\n"},

    {"LennardJonesOnTop", waters + with("hybrid/overlay", "lj/cut 5") + "pair_coeff * * lj/cut 0.1 1\n",
     "pair style lj/cut acts", "overlay"},
    {"AShortWallOnTop", waters + with("hybrid/overlay", "soft 0.5") + "pair_coeff * * soft 1\n",
     "pair style soft acts", "overlay"},
    {"TheModelTwice",
     waters + "pair_style hybrid/overlay @ani @allow @ani @allow\npair_coeff * * @style 1 tiny O H O "
              "H\npair_coeff * * @style 2 tiny O H O H\n",
     "counted twice", "overlay"},
    {"KspaceAlone",
     bonded_waters + with("hybrid", "coul/long 5", half) + "pair_coeff * 3*4 coul/long\n" + ewald,
     "Coulomb term of kspace", "overlay"},
    {"UnchargedAtomsUnderCoulomb", bonded_waters + coulomb + "set type 1*2 charge 0\n"},
    {"ALoneSoluteWithItsPairsExempt", bonded_waters + coulomb + one_solute},
    {"CoulombOnlyWithTheSolvent",
     bonded_waters + with("hybrid", "coul/cut 5", half) + "pair_coeff * 3*4 coul/cut\n"},
    {"ChargesThatApproach",
     two_atoms(5, -0.2, "0.5") + with("hybrid/overlay", "coul/cut 8", "O O") +
         "pair_coeff * * coul/cut\nrun 4\n",
     "counted twice", "overlay", "run 1"},
    {"ASoluteWithinTheCoulombCutoff", two_atoms(7, 0.2, "0.5") + bonded + long_range, "", "", "run 4"},

    {"AnExcludedMolecule", bonded_waters + alone() + "neigh_modify exclude molecule/intra all\n",
     "neigh_modify exclude", "exclusion"},
    {"AnIncludedGroup",
     "atom_modify first some\n" + waters + alone() + "group some id 1:12\nneigh_modify include some\n",
     "neigh_modify include", "exclusion"},
    {"ATypePairTakenAway", waters + with("hybrid", "lj/cut 5") + "pair_coeff 1 3 lj/cut 0.1 2\n",
     "took types 1 and 3 away", "exclusion"},
    {"ExclusionsAmongNullAtoms", waters + solvent + "neigh_modify exclude type 3 4\n"},
    {"ExcludedAtomsOutOfRange", two_atoms(5, -0.2) + alone("O O") + "neigh_modify exclude type 1 2\n", "", "",
     "run 4"},

    {"HeatFluxFromThePlainStress",
     waters + alone() +
         "compute k all ke/atom\ncompute e all pe/atom\ncompute s all stress/atom NULL virial\ncompute flux "
         "all heat/flux k e s\n",
     "Make compute s a centroid/stress/atom"},
    {"PairCoeffsInADataFile", "units real\npair_style @ani\n", "Add 'nocoeff' to read_data", "",
     "read_data classical.data"},

    {"AnOverlapAtASinglePoint", two_atoms(0.3, 0) + alone("O O")},
    {"AnOverlapAtTheStartOfDynamics", two_atoms(0.3, 0) + alone("O O"), "only 0.3 angstrom apart on step 0",
     "overlap", "run 1"},
    {"AnOverlapThatAMinimisationLeaves",
     two_atoms(0.3, 0) + "unfix hold\n" + replace_all(alone("O O"), "tiny", "smooth"), "", "",
     "minimize 0 1e-3 100 200"},
    {"AnOverlapInWhichAMinimisationRests", two_atoms(0.3, 0) + alone("O O"), "angstrom apart", "overlap",
     "minimize 0 1e-3 100 200"},
};

// These read the list, the bonded terms or the status, which each engine and style has its own way to reach.
const Case each_engine[] = {
    {"ABond", bonded_waters + alone() + harmonic, "harmonic bond of atom", "overlay"},
    {"Coulomb", bonded_waters + coulomb, "Coulomb term of pair style coul/cut", "overlay"},
    {"ASoluteThatOutgrowsTheCoulombCutoff", two_atoms(7.1, 0.2, "0.5") + bonded + long_range + "run 4\n",
     "beyond the Coulomb cutoff of 8", "overlay", "run 1"},
    {"ExcludedAtomsThatComeIntoRange",
     two_atoms(5, -0.2) + alone("O O") + "neigh_modify exclude type 1 2\nrun 4\n",
     "are 4 angstrom apart, but hidden", "exclusion", "run 1"},
    {"ACollapse", two_atoms(1.1, -0.2) + alone("O O") + "thermo 100\n", "only 0.3 angstrom apart on step 4",
     "overlap", "run 5"},
    {"ABlob", one_water + alone("O H") + "region blob sphere 9 9 9 1\ncreate_atoms 2 random 600 1 blob\n",
     "than the limit of 512"},
};

class Refusal : public LammpsTest, public testing::WithParamInterface<Case> {
 protected:
  void expect_verdict() {
    write("classical.data",
          "Oxygen\n\n1 atoms\n1 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\nPair Coeffs\n\n1 0.15 "
          "3.15\n\n"
          "Atoms\n\n1 1 5 5 5\n");
    const Case& input = GetParam();
    const auto script = [&](const std::string& keywords) {
      return replace_all(input.script, "@allow", keywords) + input.command + "\n";
    };
    if (*input.message == '\0') {
      EXPECT_THAT(run(script("")), Not(HasSubstr("WARNING: Pair style ani")));
      return;
    }
    const std::string error = error_of(script("")), allow = std::string("allow ") + input.allowance;
    EXPECT_THAT(error, HasSubstr(input.message));
    if (*input.allowance == '\0') return;
    EXPECT_THAT(error, HasSubstr("'" + allow + "'"));
    EXPECT_THAT(run(script(allow)), HasSubstr(allow + ": not checked"));
  }
};
using EngineRefusal = Refusal;

TEST_P(Refusal, Holds) { expect_verdict(); }
TEST_P(EngineRefusal, Holds) { expect_verdict(); }

const auto case_name = [](const testing::TestParamInfo<Case>& input) { return input.param.name; };
INSTANTIATE_TEST_SUITE_P(, Refusal, testing::ValuesIn(any_engine), case_name);
INSTANTIATE_TEST_SUITE_P(, EngineRefusal, testing::ValuesIn(each_engine), case_name);

using Refusals = LammpsTest;

TEST_F(Refusals, ReachAllRanksFromOne) {
  const std::string model = replace_all(alone("O O"), "@allow", "");
  EXPECT_THAT(error_of(two_atoms(3, 0) + model + "neigh_modify exclude type 1 2\nrun 0\n", {2}),
              HasSubstr("hidden"));
  EXPECT_THAT(error_of(two_atoms(0.9, -0.2) + model + "run 5\n", {2}), HasSubstr("apart on step 3"));
}

TEST_F(Refusals, AllowancesAreKeptInRestartFiles) {
  run(waters + replace_all(alone("H O NULL NULL"), "@allow", "allow elements allow uncoupled") +
      "write_restart saved\n");
  EXPECT_THAT(run("read_restart saved\nrun 0\n"),
              AllOf(HasSubstr("allow elements"), HasSubstr("allow uncoupled")));
}

}  // namespace
}  // namespace ani::test
