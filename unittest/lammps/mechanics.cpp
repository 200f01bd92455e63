// Energies, forces and virials against physics: finite differences, dynamics, minimisation and long runs.

#include <cmath>

#include "lammps/lammps_test.h"

namespace ani::test {
namespace {

using EngineMechanics = LammpsTest;
using Mechanics = LammpsTest;

const std::string real_water = one_water + "pair_style @ani member 1\npair_coeff * * ani1x O H\n";

TEST_F(EngineMechanics, VirialMatchesFiniteStrain) {
  // In a cube of side 6.6, each of these is one component of strain.
  const std::string changes[] = {"x delta 0", "y delta 0", "z delta 0", "xy delta", "xz delta", "yz delta"};
  std::string script =
      waters + "change_box all triclinic\n" + tiny("precision double reference isolated") + record("start");
  for (const std::string& change : changes) {
    const auto strain = [&](const char* step) {
      return "change_box all " + change + " " + step + " remap units box\n";
    };
    const std::string energy = "run 0\n" + print("energies", {"pe"});
    script += strain("1e-5") + energy + strain("-2e-5") + energy + strain("1e-5");
  }
  run(script);
  const Numbers energies = numbers("energies");
  Numbers slopes;
  for (std::size_t c = 0; c < 6; ++c)
    slopes.push_back((energies.at(2 * c + 1) - energies.at(2 * c)) * 6.6 / 2e-5);
  EXPECT_TRUE(all_near(state("start").virial, slopes, 1e-5 * largest(slopes)));
}

TEST_F(EngineMechanics, SinglePrecisionKeepsTotalsInDouble) {
  run(waters + tiny("precision single") + record("cell") + "replicate 2 2 1\n" + record("before") +
      "group one id 1\ndisplace_atoms one move 0.001 0 0 units box\n" + record("after"));
  // In float32 this energy, of three million, would move in steps of 0.25.
  EXPECT_NEAR(state("before").energy / 4, state("cell").energy, 1e-3);
  const double work = 0.001 * (state("before").forces[0] + state("after").forces[0]) / 2;
  EXPECT_GT(std::abs(work), 5e-3);
  EXPECT_NEAR(state("after").energy - state("before").energy, -work, 5e-4);
}

TEST_F(EngineMechanics, HeatFluxOfAClusterIsTheRateOfItsEnergyMoment) {
  for (const std::string& newton : newton_settings()) {
    run(newton + waters + "change_box all boundary s s s\n" + tiny("precision double reference isolated") +
            R"(
velocity all create 3000 7
timestep 0.0002
fix move all nve
compute kinetic all ke/atom
compute potential all pe/atom
compute stress all centroid/stress/atom NULL virial
compute flux all heat/flux kinetic potential stress
variable x atom x*(c_kinetic+c_potential)
variable y atom y*(c_kinetic+c_potential)
variable z atom z*(c_kinetic+c_potential)
compute moment all reduce sum v_x v_y v_z
fix trace all ave/time 1 1 1 c_flux[1] c_flux[2] c_flux[3] c_moment[*] file trace format " %.17g" title1 " " title2 " "
run 2
)",
        {2});
    const Numbers trace = numbers("trace");  // three rows of step, flux and moment
    ASSERT_EQ(trace.size(), 21U);
    const Numbers flux{trace[8], trace[9], trace[10]};
    const Numbers rate = weighted_sum(1 / 0.0004, {trace[18], trace[19], trace[20]}, -1 / 0.0004,
                                      {trace[4], trace[5], trace[6]});
    EXPECT_TRUE(all_near(flux, rate, 1e-5 * largest(rate))) << newton;
  }
}

TEST_F(EngineMechanics, AtomValuesSumToTheTotalsAloneAndTogether) {
  run(waters + tiny() + record_atoms("both") +
      "compute s all stress/atom NULL virial\n"
      "dump alone all custom 1 alone c_s[4]\ndump_modify alone sort id format float %.17g\nrun 0\n");
  const State both = state("both");
  Numbers energy(1), six(6), nine(6), xy;
  for (std::size_t atom = 0; atom < 24; ++atom) {
    energy[0] += both.atom_energies.at(atom);
    for (std::size_t c = 0; c < 6; ++c) {
      six[c] += both.atom_virials.at(6 * atom + c);
      nine[c] += both.centroid_virials.at(9 * atom + c);
    }
    xy.push_back(-atm_per_kcal * both.atom_virials[6 * atom + 3]);
  }
  EXPECT_TRUE(all_near(energy, {both.energy}, 1e-6));
  EXPECT_TRUE(all_near(six, both.virial, 1e-5));
  EXPECT_TRUE(all_near(nine, both.virial, 1e-5));
  EXPECT_TRUE(all_near(dump_columns("alone")[0], xy, 1e-9 * largest(xy)));
}

TEST_F(EngineMechanics, OneAtomOrNone) {
  for (const int ranks : {1, 2}) {
    const std::string energy = "run 1\n" + print("energies" + std::to_string(ranks), {"pe"});
    run(newton_settings().back() +
            "units real\nregion box block 0 20 0 20 0 20\ncreate_box 1 box\nmass 1 1.008\n"
            "pair_style @ani precision double reference isolated\npair_coeff * * tiny H\n"
            "fix spreads all pair 1 @style force_std 1\n" +
            energy + "create_atoms 1 single 1 1 1\n" + energy,
        {ranks});
    EXPECT_TRUE(all_near(numbers("energies" + std::to_string(ranks)), {0, 0}, 1e-9));
  }
}

TEST_F(EngineMechanics, NveConservesEnergy) {
  run(real_water +
      "timestep 0.1\nvelocity all create 600 7\nfix move all nve\n"
      "fix trace all print 1 \"$(etotal:%.17g) $(ke)\" file trace screen no title \"\"\nrun 100\n");
  const Numbers trace = numbers("trace");
  Numbers drift, kinetic;
  for (std::size_t row = 0; row < trace.size(); row += 2) {
    drift.push_back(trace[row] - trace[0]);
    kinetic.push_back(trace[row + 1] - trace[1]);
  }
  EXPECT_GT(largest(kinetic), 1);
  EXPECT_TRUE(all_near(drift, Numbers(101, 0), 0.005 * largest(kinetic)));
}

TEST_F(EngineMechanics, MinimisersConvergeAtTheDefaultPrecision) {
  const std::string minimise = "minimize 0 1e-4 500 1000\n" + print("norms", {"fnorm"});
  std::string script = real_water + minimise + "run 0\n";
  script += "clear\n" + real_water + "min_style fire\ntimestep 0.5\n" + minimise;
  const std::string output = run(script);
  EXPECT_TRUE(all_near(numbers("norms"), {0, 0}, 1e-4));
  EXPECT_EQ(occurrences(output, "precision double"), 2);
}

TEST_F(EngineMechanics, BoxRelaxFindsZeroPressure) {
  run("units real\nread_data \"@root/unittest/reference/ani1x-diamond.data\"\npair_style @ani member 1\n"
      "pair_coeff * * ani1x C\nrun 0\n" +
      print("pressures", {"press"}) + "fix relax all box/relax iso 0 vmax 0.01\nminimize 0 1e-4 200 400\n" +
      print("pressures", {"press"}));
  const Numbers pressures = numbers("pressures");
  EXPECT_GT(std::abs(pressures.at(0)), 1e4);
  EXPECT_LT(std::abs(pressures.at(1)), 1);
}

using Phonons = LammpsTest;

TEST_F(Phonons, TinyDisplacementsAreRightAtTheDefaultPrecision) {
  const std::string model = one_water + "pair_style @ani\npair_coeff * * smooth O H\n";
  const std::string output = run(model + "run 0\ndynamical_matrix all regular 1e-6 file second\nrun 0\n" +
                                     "third_order all regular 1e-4 file third\nani/check\n",
                                 {2});
  EXPECT_THAT(output, HasSubstr("single precision, 3 of 3 atoms"));

  // The forces as the oxygen moves along x give the matrix's first row.
  const std::string move = "displace_atoms oxygen move ";
  run(model + "pair_style @ani precision double\ngroup oxygen id 1\n" + move + "1e-4 0 0\n" +
      record("ahead") + move + "-2e-4 0 0\n" + record("behind") + move + "1e-4 0 0\n" + record("centre"));
  Numbers row = weighted_sum(0.5e4, state("behind").forces, -0.5e4, state("ahead").forces);
  for (std::size_t index = 0; index < row.size(); ++index)
    row[index] /= std::sqrt(15.999 * (index < 3 ? 15.999 : 1.008));
  const Numbers second = numbers("second");
  ASSERT_EQ(second.size(), 81U);
  EXPECT_TRUE(all_near({second.begin(), second.begin() + 9}, row, 1e-5 * largest(row)));

  // A line of this file is five indices and three second derivatives of a force.
  const double curvature =
      (state("ahead").forces[0] - 2 * state("centre").forces[0] + state("behind").forces[0]) / 1e-8;
  EXPECT_NEAR(numbers("third").at(5), curvature, 1e-3 * std::abs(curvature));
}

TEST_F(Phonons, TheyAreAsPreciseWithinARun) {
  run(one_water + "pair_style @ani\npair_coeff * * smooth O H\n" +
      "run 2 every 1 'dynamical_matrix all regular 1e-6 file within'\n" +
      "pair_style @ani precision double\ndynamical_matrix all regular 1e-6 file alone\n");
  EXPECT_TRUE(all_near(numbers("within"), numbers("alone"), 1e-6 * largest(numbers("alone"))));
}

TEST_F(Mechanics, NumericalForcesAndVirialsAreRightAtTheDefaultPrecision) {
  run("atom_modify map yes\n" + waters +
      "pair_style @ani reference isolated\npair_coeff * * smooth O H O H\n" +
      "group one id 1\nfix forces one numdiff 1 1e-5\ncompute first one reduce sum f_forces[1]\nfix keep all "
      "ave/time 1 1 1 c_first\nfix strain all numdiff/virial 1 1e-6\n" +
      record("analytic") + print("slopes", {"f_keep", "f_strain[1]*vol/" + std::to_string(atm_per_kcal)}));
  const State analytic = state("analytic");
  EXPECT_TRUE(
      all_near(numbers("slopes"), {analytic.forces[0], analytic.virial[0]}, 1e-6 * largest(analytic.virial)));
}

}  // namespace
}  // namespace ani::test
