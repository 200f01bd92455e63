// ani/check passes sound engines through LAMMPS, and its comparisons catch engines with planted faults.

#include <functional>
#include <limits>

#include "ani/reference/reference_engine.h"
#include "checks/comparisons.h"
#include "lammps/lammps_test.h"
#include "support/structure.h"

namespace ani::test {
namespace {

using EngineCheck = LammpsTest;
using Check = LammpsTest;

TEST_F(EngineCheck, PassesInBothPrecisionsAndInATiltedCell) {
  const std::string output =
      run(waters + "change_box all triclinic xy final 2 yz final -1 remap units box\n" + tiny("") +
              "ani/check\n" + tiny() + "ani/check\n",
          {2});
  const int tables = occurrences(output, "(CUDA") > 0 ? 4 : 2;  // a GPU has three paths in single precision
  EXPECT_EQ(occurrences(output, "24 of 24 atoms"), tables);
  EXPECT_EQ(occurrences(output, "  ok\n"), 7 * tables);
}

TEST_F(EngineCheck, LeavesTheStateAlone) {
  const std::string start =
      waters + tiny() + "timestep 0.1\nvelocity all create 3000 7\nfix move all nve\nrun 3\n";
  const std::string atoms = " id x y z vx fx ix modify format float %.17g\n";
  const std::string finish = "run 3 pre no\nwrite_dump all custom ";
  run(start + "write_dump all custom before" + atoms + "ani/check\nwrite_dump all custom after" + atoms +
      finish + "checked" + atoms + "clear\n" + start + finish + "unchecked" + atoms);
  EXPECT_EQ(read("after"), read("before"));
  EXPECT_TRUE(all_near(dump_columns("checked")[5], dump_columns("unchecked")[5], 1e-7));
}

TEST_F(Check, SamplesALargeSystemAndCoversARareElement) {
  const std::string output = run(waters +
                                     "replicate 4 4 4\nset type 4 type 2\nset atom 1001 type 4\n"
                                     "pair_style @ani\npair_coeff * * tiny O H NULL C\nani/check\n",
                                 {3});
  EXPECT_THAT(output, HasSubstr("257 of 1280 atoms"));  // 128 each of O and H, and the one C
}

TEST_F(Check, VisitsEachInstanceOfAHybrid) {
  const std::string output =
      run(waters +
          "pair_style hybrid/overlay @ani lj/cut 5 @ani\npair_coeff * * lj/cut 0 1\n"
          "pair_coeff * * @style 1 tiny O H NULL NULL\npair_coeff * * @style 2 smooth O H O H\nani/check\n");
  EXPECT_THAT(output,
              AllOf(HasSubstr("12 of 12 atoms"), HasSubstr("24 of 24 atoms"), HasSubstr("ani/check passed")));
}

TEST_F(Check, AFailureNamesTheCheckAndTheAtom) {
  EXPECT_THAT(error_of(waters + tiny("precision single") + "ani/check tolerance 1e-12\n", {2}),
              AllOf(testing::ContainsRegex("forces against the reference, at atom [1-9]"),
                    HasSubstr("raise 'tolerance'")));
}

TEST_F(Check, SeesPeriodicImages) {
  // Only through the tilted boundary do these two atoms coincide, which no engine can evaluate.
  EXPECT_THAT(error_of(R"(units real
region box prism 0 12 0 12 0 12 3 0 0
create_box 1 box
create_atoms 1 single 4 0 6
create_atoms 1 single 9 6 6
set atom 2 x 7 y 12
pair_style @ani
pair_coeff * * tiny H
ani/check
)"),
              HasSubstr("failed: energies against the reference, at atom 1"));
}

using Fault = std::function<void(const Neighborhood&, const Request&, Results&)>;

class FaultyEngine : public Engine {
 public:
  FaultyEngine(const Potential& potential, Fault fault)
      : sound_(make_reference_engine(potential)), fault_(std::move(fault)) {}
  std::string description() const override { return "faulty"; }
  void compute(const Neighborhood& atoms, const Request& request, Results& results) override {
    sound_->compute(atoms, request, results);
    if (request.forces) fault_(atoms, request, results);
  }

 private:
  std::unique_ptr<Engine> sound_;
  Fault fault_;
};

// The comparisons that fail when the active engine has a fault, or when the reference shares it.
std::vector<std::string> caught(const Fault& fault, bool shared = false) {
  const Potential potential(random_model({}));
  FaultyEngine faulty(potential, fault);
  const std::unique_ptr<Engine> sound = make_reference_engine(potential);
  const Structure molecule = random_molecule(8, 3, 1);
  glue::Sample sample{{}, molecule.size(), molecule.size()};
  for (int atom = 0; atom < molecule.size(); ++atom)
    sample.atoms.push_back({molecule.positions[atom], atom + 1, molecule.elements[atom]});
  const std::vector<int> elements{0, 1, 2};
  std::vector<std::string> names;
  for (const glue::Comparison& comparison : compare_engines(
           glue::CheckPlan{faulty, shared ? faulty : *sound, elements, potential.model().cutoff(), 1, 3},
           sample)) {
    if (!(comparison.error <= 5e-4)) names.push_back(comparison.name);
  }
  return names;
}

TEST(CheckComparisons, CatchEachKindOfFault) {
  using testing::Contains;
  using testing::ElementsAre;
  EXPECT_THAT(caught([](auto&, auto&, auto&) {}), testing::IsEmpty());
  EXPECT_THAT(caught([](auto&, auto&, Results& results) { results.atom_energies[0] += 0.5; }),
              Contains("energies against the reference"));
  EXPECT_THAT(caught([](auto&, auto&, Results& results) {
                results.forces(0, 1) = std::numeric_limits<double>::quiet_NaN();
              }),
              Contains("forces against the reference"));
  EXPECT_THAT(caught([](auto&, auto&, Results& results) { results.forces(0, 1) *= 1.05; }, true),
              Contains("forces against finite differences"));
  for (int c = 0; c < 6; ++c) {
    const Fault flip = [c](auto&, auto&, Results& results) { results.virial[c] *= -1; };
    EXPECT_THAT(caught(flip), ElementsAre("virial against the reference", "virial against finite strain"));
    EXPECT_THAT(caught(flip, true), ElementsAre("virial against finite strain"));
  }
  EXPECT_THAT(caught([](const Neighborhood& atoms, auto&, Results& results) {
                if (atoms.centre_count > 1) results.forces(5, 0) += 1;
              }),
              ElementsAre("batch against single atoms"));
  EXPECT_THAT(caught([batches = 0](const Neighborhood& atoms, auto&, Results& results) mutable {
                if (atoms.centre_count > 1 && ++batches > 2) results.forces(5, 0) += 1;
              }),
              ElementsAre("repeated calls"));
}

}  // namespace
}  // namespace ani::test
