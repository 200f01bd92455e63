#include "lammps/lammps_test.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "ani/io/model_file.h"

namespace ani::test {
namespace {

namespace fs = std::filesystem;

std::string setting(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

std::string waters_data(bool bonded) {
  std::ostringstream atoms, bonds;
  for (int water = 0; water < 8; ++water) {
    const double turn = 2.4 * water, tilt = 0.4 + 0.9 * water;
    const std::array<int, 3> cell{water % 2, water / 2 % 2, water / 4};
    for (int atom = 0; atom < 3; ++atom) {
      const double along = atom == 0 ? 0 : 0.96 * std::cos(turn + 1.82 * atom);
      const double across = atom == 0 ? 0 : 0.97 * std::sin(turn + 1.82 * atom);
      const std::array<double, 3> offset{along, across * std::cos(tilt), across * std::sin(tilt)};
      atoms << 3 * water + atom + 1 << ' ';
      if (bonded) atoms << water + 1 << ' ';
      atoms << (atom == 0 ? 1 : 2) + 2 * (water / 4) << ' ';
      if (bonded) atoms << (atom == 0 ? -0.8 : 0.4) << ' ';
      for (int axis = 0; axis < 3; ++axis) {
        atoms << 0.6 + 3.3 * cell[axis] + 0.2 * std::sin(5 * water + axis) + offset[axis] << ' ';
      }
      atoms << '\n';
      if (atom > 0)
        bonds << 2 * water + atom << " 1 " << 3 * water + 1 << ' ' << 3 * water + atom + 1 << '\n';
    }
  }
  return std::string("Eight waters\n\n24 atoms\n4 atom types\n") +
         (bonded ? "16 bonds\n1 bond types\n" : "") +
         "0 6.6 xlo xhi\n0 6.6 ylo yhi\n0 6.6 zlo zhi\n\n"
         "Masses\n\n1 15.999\n2 1.008\n3 15.999\n4 1.008\n\nAtoms\n\n" +
         atoms.str() + (bonded ? "\nBonds\n\n" + bonds.str() : "");
}

// [atom][count], from adjacent columns.
Numbers interleave(const std::vector<Numbers>& columns, std::size_t first, std::size_t count,
                   double factor = 1) {
  Numbers values;
  for (std::size_t atom = 0; first + count <= columns.size() && atom < columns[0].size(); ++atom) {
    for (std::size_t column = first; column < first + count; ++column)
      values.push_back(factor * columns[column][atom]);
  }
  return values;
}

const std::string dump_format = " sort id format float %.17g\n";

}  // namespace

const std::string waters = "units real\nread_data waters.data\n";
const std::string bonded_waters =
    "units real\natom_style full\nread_data bonded.data extra/special/per/atom 4 extra/bond/per/atom 2\n"
    "bond_style zero\nbond_coeff * 1\n";
const std::string one_water = R"(units real
boundary f f f
atom_modify map array
region box block -20 20 -20 20 -20 20
create_box 2 box
mass 1 15.999
mass 2 1.008
create_atoms 1 single 0.1 0.2 0.3
create_atoms 2 single 1.1 0.3 0.2
create_atoms 2 single -0.2 1.1 0.5
)";

std::string tiny(const std::string& keywords) {
  return "pair_style @ani " + keywords + "\npair_coeff * * tiny O H O H\n";
}

std::string print(const std::string& file, const std::vector<std::string>& formulas) {
  std::string line = "print \"";
  for (const std::string& formula : formulas) line += "$(" + formula + ":%.17g) ";
  return line + "\" append " + file + " screen no\n";
}

std::string record(const std::string& name, const std::string& command) {
  std::vector<std::string> totals{"pe"};
  for (int c = 1; c <= 6; ++c)
    totals.push_back("c_recorded[" + std::to_string(c) + "]*vol/" + std::to_string(atm_per_kcal));
  return "compute recorded all pressure NULL virial\nthermo_style custom step pe c_recorded[*]\n" + command +
         "\n" + print(name + ".totals", totals) + "write_dump all custom " + name +
         ".dump x y z fx fy fz modify" + dump_format + "thermo_style one\nuncompute recorded\n";
}

std::string record_atoms(const std::string& name) {
  return "compute e all pe/atom\ncompute s all stress/atom NULL virial\n"
         "compute c all centroid/stress/atom NULL virial\ndump atoms all custom 1 " +
         name + ".atoms c_e c_s[*] c_c[*]\ndump_modify atoms" + dump_format + record(name) +
         "undump atoms\nuncompute e\nuncompute s\nuncompute c\n";
}

std::string launcher() { return setting("ANI_TEST_LMP", "'" + build_path("lmp") + "'"); }

std::vector<std::string> newton_settings() {
  if (launcher().find("newton off") != std::string::npos) return {"newton off\n"};
  return {"newton on\n", "newton off\n"};
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

Numbers weighted_sum(double a, const Numbers& first, double b, const Numbers& second) {
  Numbers sum;
  for (std::size_t index = 0; index < first.size(); ++index)
    sum.push_back(a * first[index] + b * second.at(index));
  return sum;
}

void LammpsTest::SetUp() {
  ModelShape like_ani1x, like_ani2xr = smooth_shape();
  like_ani1x.elements = like_ani2xr.elements = 4;
  write_model("tiny.safetensors", like_ani1x);
  write_model("smooth.safetensors", like_ani2xr, 2);
  write("waters.data", waters_data(false));
  write("bonded.data", waters_data(true));
}

void LammpsTest::write_model(const std::string& file, const ModelShape& shape, unsigned seed) const {
  write(file, to_native(*random_model(shape, seed)));
}

std::string LammpsTest::execute(const std::string& script, const Launch& launch, bool should_succeed) {
  std::string text = replace_all(script, "@ani", "@style " + setting("ANI_TEST_OPTIONS", ""));
  text =
      replace_all(replace_all(text, "@style", setting("ANI_TEST_STYLE", "ani")), "@root/", source_path(""));
  write("in.test", text);
  const int ranks = std::min(launch.ranks, std::stoi(setting("ANI_TEST_MAX_RANKS", "4")));
  // The user's own models must not be found, and a hang must fail.
  const std::string command =
      "cd '" + folder_.path() + "' && env -u LAMMPS_POTENTIALS OMP_NUM_THREADS=1 XDG_DATA_HOME=data " +
      launch.environment + " timeout 300 " + (ranks > 1 ? "mpirun -np " + std::to_string(ranks) + " " : "") +
      (launch.command.empty() ? launcher() : launch.command) + " -in in.test " + launch.arguments +
      " </dev/null >screen 2>&1";
  const int status = std::system(command.c_str());
  std::string output = read("screen");
  if (WEXITSTATUS(status) != (should_succeed ? 0 : 1)) {
    throw std::runtime_error("exit status " + std::to_string(WEXITSTATUS(status)) + " from\n" + text + "\n" +
                             output.substr(output.size() > 2500 ? output.size() - 2500 : 0));
  }
  return output;
}

std::string LammpsTest::run(const std::string& script, const Launch& launch) {
  return execute(script, launch, true);
}

std::string LammpsTest::error_of(const std::string& script, const Launch& launch) {
  const std::string output = execute(script, launch, false);
  EXPECT_EQ(occurrences(output, "ERROR:") + occurrences(output, "ERROR on proc"), 1) << output;
  return output.substr(output.find("ERROR"));
}

Numbers LammpsTest::numbers(const std::string& file) const {
  std::istringstream words(read(file));
  Numbers values;
  for (std::string word; words >> word;) values.push_back(std::strtod(word.c_str(), nullptr));
  return values;
}

std::vector<Numbers> LammpsTest::dump_columns(const std::string& file) const {
  const std::string text = read(file);
  std::istringstream frame(text.substr(text.rfind("ITEM: ATOMS")));
  std::string heading;
  std::getline(frame, heading);
  std::vector<Numbers> columns(occurrences(heading, " ") - 1);
  std::size_t index = 0;
  for (std::string word; frame >> word; ++index) {
    columns[index % columns.size()].push_back(std::strtod(word.c_str(), nullptr));
  }
  return columns;
}

State LammpsTest::state(const std::string& name) const {
  const Numbers totals = numbers(name + ".totals");
  const std::vector<Numbers> plain = dump_columns(name + ".dump");
  const auto extra =
      fs::exists(path(name + ".atoms")) ? dump_columns(name + ".atoms") : std::vector<Numbers>{};
  return {totals.at(totals.size() - 7),
          {totals.end() - 6, totals.end()},
          interleave(plain, 0, 3),
          interleave(plain, 3, 3),
          interleave(extra, 0, 1),
          interleave(extra, 1, 6, -1 / atm_per_kcal),
          interleave(extra, 7, 9, -1 / atm_per_kcal)};
}

testing::AssertionResult same(const State& found, const State& expected, Precision precision) {
  if (largest(expected.forces) == 0) return testing::AssertionFailure() << "there are no forces to compare";
  const double each = tolerance(precision, largest(expected.forces));
  const double total = each * static_cast<double>(expected.forces.size()) / 3;
  const std::pair<const char*, testing::AssertionResult> results[] = {
      {"energy", all_near({found.energy}, {expected.energy}, total)},
      {"virial", all_near(found.virial, expected.virial, total)},
      {"forces", all_near(found.forces, expected.forces, each)},
      {"atom energies", all_near(found.atom_energies, expected.atom_energies, each)},
      {"atom virials", all_near(found.atom_virials, expected.atom_virials, each)},
      {"centroid virials", all_near(found.centroid_virials, expected.centroid_virials, each)}};
  for (const auto& [name, result] : results) {
    if (!result) return testing::AssertionFailure() << result.message() << " in the " << name;
  }
  return testing::AssertionSuccess();
}

}  // namespace ani::test
