// Dispersion and charges in LAMMPS. torchani.cpp compares their energies and forces with TorchANI's.

#include <algorithm>
#include <cmath>

#include "lammps/lammps_test.h"
#include "support/reference_case.h"

namespace ani::test {
namespace {

class EngineTerms : public LammpsTest {
 protected:
  void SetUp() override {
    LammpsTest::SetUp();
    ModelShape shape = dispersion_shape();
    shape.elements = 4;
    write_model("dispersive.safetensors", shape, 3);
  }

  const std::string style = "pair_style @ani precision double\n";
  const std::string dispersive = style + "pair_coeff * * dispersive O H O H\n";
};
using Terms = EngineTerms;

TEST_F(EngineTerms, DispersionIsTheSameOnAnyRanksAndSkin) {
  const std::string moved = "timestep 0.05\nvelocity all create 3000 3\nfix move all nve\nrun 10\n";
  run(waters + dispersive + "neighbor 0 bin\n" + moved + record_atoms("one"));
  run(newton_settings().back() + waters + dispersive + "neighbor 0.3 bin\n" + moved + record_atoms("four"),
      {4});
  EXPECT_TRUE(same(state("four"), state("one")));
}

TEST_F(EngineTerms, DispersionDoesNotSeeNullTypes) {
  run(waters +
          "pair_style hybrid @ani precision double allow uncoupled zero 3\npair_coeff * * @style dispersive "
          "O H NULL NULL\n" +
          "pair_coeff * 3*4 zero\n" + record("hidden") + "clear\n" + waters +
          "group gone type 3 4\ndelete_atoms group gone compress no\n" + dispersive + record("deleted"),
      {2});
  State hidden = state("hidden");
  hidden.forces.resize(36);
  EXPECT_TRUE(same(hidden, state("deleted")));
}

TEST_F(Terms, AWholeSystemAsARegionHasThePairStylesDispersion) {
  run(waters + dispersive + record("pair") + "clear\n" + bonded_waters +
          "pair_style zero 3\npair_coeff * *\nfix ml all ani/mm dispersive precision double\n" +
          record("fix"),
      {3});
  EXPECT_TRUE(same(state("fix"), state("pair")));
}

TEST_F(EngineTerms, AniCheckCoversTheDispersion) {
  EXPECT_THAT(run(waters + "pair_style @ani\npair_coeff * * dispersive O H O H\nani/check\n"),
              AllOf(HasSubstr("dispersion against the reference"), HasSubstr("ani/check passed")));
}

TEST_F(EngineTerms, ChargesAndTheirDipoleAreTorchAnis) {
  const ReferenceCase known("torchani-charges");
  std::string script = "units real\nboundary " + known.boundary + "\nread_data \"" + known.data_path +
                       "\"\n" + style + "pair_coeff * * \"" + known.model_path + "\"";
  for (const std::string& element : known.elements) script += " " + element;
  run(script + "\nfix q all pair 2 @style charge 1\ncompute dipole all ani/dipole\n" +
          "thermo_style custom step c_dipole c_dipole[*]\nrun 3\n" +
          "write_dump all custom charges f_q xu yu zu modify sort id format float %.17g\n" +
          print("dipole", {"c_dipole[1]", "c_dipole[2]", "c_dipole[3]", "c_dipole"}),
      {2});
  const std::vector<Numbers> columns = dump_columns("charges");
  EXPECT_TRUE(all_near(columns[0], known["charge"], 1e-9));
  Numbers dipole(3);
  for (std::size_t atom = 0; atom < columns[0].size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) dipole[axis] += known["charge"][atom] * columns[1 + axis][atom];
  }
  dipole.push_back(std::hypot(dipole[0], dipole[1], dipole[2]));
  EXPECT_TRUE(all_near(numbers("dipole"), dipole, 1e-8));
}

TEST_F(Terms, AModelWithoutChargesIsRefusedThem) {
  EXPECT_THAT(error_of(waters + tiny() + "fix q all pair 1 ani charge 1\nrun 0\n"), HasSubstr("has none"));
  EXPECT_THAT(error_of(waters + tiny() + "compute d all ani/dipole\nrun 0\n"),
              HasSubstr("whose model has charges"));
}

}  // namespace
}  // namespace ani::test
