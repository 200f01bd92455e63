// Runs input scripts in a real LAMMPS. The environment says which, so that one suite serves every engine:
//   ANI_TEST_LMP        the command that starts it, with absolute paths; build/lmp by default
//   ANI_TEST_STYLE      ani by default
//   ANI_TEST_OPTIONS    keywords that choose the engine
//   ANI_TEST_MAX_RANKS  1 where there is no MPI; tests that are about ranks then fail
// In a script, @ani stands for the style with those keywords, @style for its name and @root for the checkout.
// Suites whose names start with Engine run on every engine. The others do not depend on it.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/compare.h"
#include "support/files.h"
#include "support/random_model.h"

namespace ani::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Numbers = std::vector<double>;

inline constexpr double atm_per_kcal = 68568.415;  // LAMMPS's, in real units and per cubic angstrom

struct Launch {
  int ranks = 1;
  std::string environment{};  // NAME=value ...
  std::string arguments{};
  std::string command{};  // in place of ANI_TEST_LMP
};

// The last step of a run, in the order of the atom ids. Virials are in energy units.
struct State {
  double energy = 0;
  Numbers virial, positions, forces;
  Numbers atom_energies, atom_virials, centroid_virials;  // from record_atoms() only
};

// Script lines that run `command` and keep its last step under a name. The first asks the pair style for
// nothing per atom, which some engines serve by another path.
std::string record(const std::string& name, const std::string& command = "run 0");
std::string record_atoms(const std::string& name);
// A script line that appends the values of LAMMPS formulas to a file.
std::string print(const std::string& file, const std::vector<std::string>& formulas);

// Eight waters in a periodic cell of 6.6 angstrom, with types O H for the first four and types 3 and 4 for
// the rest. The second has bonds and charges.
extern const std::string waters, bonded_waters;
// One water in vacuum, with types O H.
extern const std::string one_water;
// The style, with model tiny for all four types of the waters.
std::string tiny(const std::string& keywords = "precision double");

std::string launcher();
// Those that the launcher allows.
std::vector<std::string> newton_settings();
int occurrences(const std::string& text, const std::string& part);
Numbers weighted_sum(double a, const Numbers& first, double b, const Numbers& second);

// Each test has its own working folder, which holds two small models of H C N O with three members and seeded
// weights: tiny, like ANI-1x, and smooth, like ANI-2xr.
class LammpsTest : public testing::Test {
 protected:
  void SetUp() override;

  // Returns the screen output. LAMMPS must end normally.
  std::string run(const std::string& script, const Launch& launch = {});
  // Returns the output from the error on. LAMMPS must stop with exactly one.
  std::string error_of(const std::string& script, const Launch& launch = {});

  State state(const std::string& name) const;
  Numbers numbers(const std::string& file) const;
  // The last frame, as [column][atom].
  std::vector<Numbers> dump_columns(const std::string& file) const;

  std::string path(const std::string& file) const { return folder_ / file; }
  std::string read(const std::string& file) const { return read_file(path(file)); }
  void write(const std::string& file, const std::string& bytes) const { write_file(path(file), bytes); }
  void write_model(const std::string& file, const ModelShape& shape, unsigned seed = 1) const;

 private:
  std::string execute(const std::string& script, const Launch& launch, bool should_succeed);

  TemporaryFolder folder_{"ml-ani-"};
};

testing::AssertionResult same(const State& found, const State& expected,
                              Precision precision = Precision::float64);

}  // namespace ani::test
