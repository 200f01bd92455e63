// The stub in a real LAMMPS that it was, or was not, built for.

#include <gmock/gmock.h>

#include <cstdio>
#include <filesystem>
#include <string>

#include "support/files.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::filesystem::path stubs = ani::test::build_path("unittest/plugin");
constexpr const char* opened = "the library was opened";

// LAMMPS's output. It must end normally.
std::string load(const std::filesystem::path& stub) {
  const std::string command = "echo 'plugin load \"" + stub.string() + "\"' | '" ANI_LMP "' -log none 2>&1";
  FILE* pipe = popen(command.c_str(), "r");
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  EXPECT_EQ(pclose(pipe), 0) << output;
  return output;
}

auto refuses_with(const std::string& difference) {
  return AllOf(HasSubstr("built for another LAMMPS"), HasSubstr(difference), Not(HasSubstr(opened)));
}

TEST(Stub, OpensItsLibraryInTheRightHost) {
  EXPECT_THAT(load(stubs / "matching.so"), AllOf(HasSubstr(opened), Not(HasSubstr("WARNING"))));
}

TEST(Stub, NamesAnotherVersion) {
  EXPECT_THAT(load(stubs / "other_version.so"), refuses_with("version: built for 1 Jan 2020, but"));
}

TEST(Stub, NamesAnotherUpdateOfTheSameVersion) {
  EXPECT_THAT(load(stubs / "other_update.so"), refuses_with(" - Update 9, but this LAMMPS has "));
}

TEST(Stub, NamesOtherIntegerSizes) {
  EXPECT_THAT(load(stubs / "other_sizes.so"), refuses_with("built for bigbig, but this LAMMPS has smallbig"));
}

TEST(Stub, NamesAnotherMpi) {
  EXPECT_THAT(load(stubs / "other_mpi.so"), refuses_with("MPI: built for no MPI"));
}

TEST(Stub, NamesAnotherKokkos) {
  EXPECT_THAT(load(stubs / "other_kokkos.so"),
              AllOf(refuses_with("back end: built for hip"), HasSubstr("precision: built for mixed")));
}

TEST(Stub, NamesAMissingLibrary) {
  std::filesystem::create_directories(stubs / "alone");
  std::filesystem::copy(stubs / "matching.so", stubs / "alone",
                        std::filesystem::copy_options::overwrite_existing);
  EXPECT_THAT(load(stubs / "alone/matching.so"), HasSubstr("libreporting_library.so: cannot open"));
}

}  // namespace
