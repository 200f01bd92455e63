// Every case in unittest/reference, against TorchANI's values; and the keywords and outputs of ensembles.

#include <algorithm>

#include "lammps/lammps_test.h"
#include "support/reference_case.h"

namespace ani::test {
namespace {

std::string script(const ReferenceCase& known, const std::string& keywords,
                   const std::string& units = "real") {
  std::string text =
      "units " + units + "\nboundary " + known.boundary + "\nread_data \"" + known.data_path + "\"\n";
  text +=
      "neigh_modify one 10000\npair_style @ani " + keywords + "\npair_coeff * * \"" + known.model_path + "\"";
  for (const std::string& element : known.elements) text += " " + element;
  return text + "\n";
}

std::string print_members(const std::string& file, std::size_t count) {
  std::vector<std::string> formulas;
  for (std::size_t member = 1; member <= count; ++member)
    formulas.push_back("c_members[" + std::to_string(member) + "]");
  return print(file, formulas);
}

const std::string with_members =
    "compute members all pair @style\nthermo_style custom step pe c_members[*]\n";

class EngineCase : public LammpsTest, public testing::WithParamInterface<std::string> {
 protected:
  void compare(Precision precision, const std::string& newton, int ranks) {
    const ReferenceCase known(GetParam());
    run(newton + script(known, precision == Precision::float32 ? "precision single" : "precision double") +
            record("plain") + with_members + R"(
fix spreads all pair 1 @style energy_std 1 force_std 1
compute e all pe/atom
compute c all centroid/stress/atom NULL virial
dump atoms all custom 1 atoms c_e f_spreads[*] c_c[*]
dump_modify atoms sort id format float %.17g
run 0
)" + print_members("members", known["member_energies"].size()),
        {ranks});
    const State plain = state("plain");
    const std::vector<Numbers> columns = dump_columns("atoms");
    Numbers centroid_virials;
    for (std::size_t atom = 0; atom < columns[0].size(); ++atom) {
      for (int c = 0; c < 9; ++c) centroid_virials.push_back(columns[3 + c][atom] / -atm_per_kcal);
    }
    const auto atom_count = static_cast<double>(columns[0].size());
    const double each = tolerance(precision, std::max(largest(known["force"]), largest(known["energy_std"])));
    const auto own = [&](const char* field) { return tolerance(precision, largest(known[field])); };
    EXPECT_TRUE(all_near({plain.energy}, known["energy"], each * atom_count));
    EXPECT_TRUE(
        all_near(plain.virial, known["virial"], tolerance(precision, 0) * atom_count + own("virial")));
    EXPECT_TRUE(all_near(plain.forces, known["force"], own("force")));
    EXPECT_TRUE(all_near(numbers("members"), known["member_energies"], each * atom_count));
    EXPECT_TRUE(all_near(columns[0], known["atom_energy"], each));
    EXPECT_TRUE(all_near(columns[1], known["energy_std"], own("energy_std")));
    EXPECT_TRUE(all_near(columns[2], known["force_std"], own("force_std")));
    EXPECT_TRUE(all_near(centroid_virials, known["centroid_virial"], own("centroid_virial")));
  }
};

TEST_P(EngineCase, Single) { compare(Precision::float32, newton_settings().front(), 1); }
TEST_P(EngineCase, DoubleOnTwoRanksWithNewtonOff) { compare(Precision::float64, "newton off\n", 2); }

INSTANTIATE_TEST_SUITE_P(, EngineCase, testing::ValuesIn(reference_case_names()), [](const auto& name) {
  std::string identifier = name.param;
  std::replace(identifier.begin(), identifier.end(), '-', '_');
  return identifier;
});

using EngineEnsemble = LammpsTest;

TEST_F(EngineEnsemble, KeywordsChooseMembersAndARepeatedStyleResetsThem) {
  const ReferenceCase known("ani1x-collinear");
  const std::string energy = "run 0\n" + print("energies", {"pe"});
  const std::string output = run(script(known, "precision double member 3") + energy +
                                 "pair_style @ani precision double ensemble 2\n" + with_members + energy +
                                 print_members("members", 2) + "pair_style @ani precision double\n" + energy);
  const Numbers members = known["member_energies"];
  EXPECT_TRUE(
      all_near(numbers("energies"), {members[2], (members[0] + members[1]) / 2, known["energy"][0]}, 1e-6));
  EXPECT_TRUE(all_near(numbers("members"), {members[0], members[1]}, 1e-6));
  EXPECT_THAT(output, AllOf(HasSubstr("member 3 of 8"), HasSubstr("members 1 to 2 of 8"),
                            HasSubstr("members 1 to 8 of 8")));
}

TEST_F(EngineEnsemble, MetalUnitsGiveElectronVolts) {
  const ReferenceCase known("ani1x-collinear");
  run(script(known, "precision double", "metal") + record("metal"));
  const double ev = 27.211386024367243 / 627.5094738898777;
  const double bar_per_ev = 1.6021765e6 / atm_per_kcal;  // record() divides by the factor of real units
  EXPECT_NEAR(state("metal").energy, ev * known["energy"][0], 1e-7);
  EXPECT_TRUE(all_near(state("metal").forces, weighted_sum(ev, known["force"], 0, known["force"]), 1e-8));
  EXPECT_NEAR(state("metal").virial[2] / bar_per_ev, ev * known["virial"][2], 1e-7);
}

TEST_F(EngineEnsemble, SpreadsLeaveTheTrajectoryAlone) {
  const std::string dynamics = waters + tiny() + "timestep 0.05\nfix move all nve\n";
  run(dynamics + record("without", "run 4") + "clear\n" + dynamics +
      "fix spreads all pair 2 @style force_std 1\n" + record("with", "run 4"));
  EXPECT_TRUE(same(state("with"), state("without")));
}

TEST_F(EngineEnsemble, SpreadsCanBeHadWhileMinimising) {
  run(one_water +
      "pair_style @ani\npair_coeff * * tiny O H\nfix spreads all pair 1 @style energy_std 1\n"
      "minimize 0 0 2 20\nwrite_dump all custom spreads f_spreads\n");
  EXPECT_GT(largest(dump_columns("spreads")[0]), 0.1);
}

TEST_F(EngineEnsemble, FixHaltStopsAtASpread) {
  // The hydrogen is pulled away, and the members come to disagree.
  run(one_water + R"(pair_style @ani ensemble 2
pair_coeff * * ani1x O H
group pulled id 2
velocity pulled set 0.05 0 0
fix hold pulled setforce 0 0 0
fix move pulled nve
fix spreads all pair 1 @style force_std 1
compute worst all reduce max f_spreads
variable worst equal c_worst
fix trace all print 1 "${worst}" file trace screen no title ""
fix stop all halt 1 v_worst > 10 error continue
run 40
)");
  Numbers trace = numbers("trace");
  ASSERT_GT(trace.size(), 2U);
  EXPECT_LT(trace.size(), 40U);
  EXPECT_GT(trace.back(), 10);
  trace.pop_back();
  EXPECT_LE(largest(trace), 10);
}

}  // namespace
}  // namespace ani::test
