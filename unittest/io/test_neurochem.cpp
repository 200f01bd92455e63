#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/refusal.h"
#include "io/scratch.h"

namespace ani::test {
namespace {

using testing::ElementsAre;

constexpr const char* network_file = "tiny/train0/networks/ANN-H.nnf";

Model tiny() { return read_model(samples / "tiny.info"); }

TEST(NeuroChem, ReadsTheConstants) {
  const Model model = tiny();
  EXPECT_EQ(model.name, "tiny");
  EXPECT_EQ(model.citation, "");
  EXPECT_THAT(model.elements, ElementsAre("H", "O"));
  EXPECT_THAT(model.self_energies, ElementsAre(-0.60095298, -75.19446356));
  EXPECT_EQ(model.cutoff(), 5.2);
  EXPECT_EQ(model.angular.cutoff.radius, 3.5);
  EXPECT_THAT((std::vector{model.radial.eta, model.angular.eta, model.angular.zeta}), ElementsAre(16, 8, 32));
  EXPECT_THAT(model.radial.shifts, ElementsAre(0.9F, 3.05F));
  EXPECT_THAT(model.angular.shifts, ElementsAre(1.1F));
  EXPECT_THAT(model.angular.sections, ElementsAre(0.78539816F, 2.3561945F));
  EXPECT_FALSE(model.repulsion);
}

TEST(NeuroChem, PutsEveryParameterInItsPlace) {
  int count = 0;
  for (const Member& member : tiny().members)
    for (const Network& network : member)
      for (const Layer& layer : network)
        for (const auto& values : {layer.weights, layer.biases})
          for (const float value : values) ASSERT_EQ(8 * value, ++count);
  EXPECT_EQ(count, 2 * (37 + 25));
}

TEST(NeuroChem, ReadsEachEditTheSameOrNamesItsFault) {
  const auto edits = nlohmann::json::parse(read_file(samples / "edits.json"));
  ASSERT_FALSE(edits.empty());
  const Scratch scratch;
  for (const auto& edit : edits) {
    SCOPED_TRACE(edit["name"].get<std::string>());
    const std::filesystem::path path = scratch / edit["file"].get<std::string>();
    const std::string original = read_file(path);
    const auto edited = [&](const std::string& text) { return replaced(text, edit["old"], edit["new"]); };
    write_file(
        path, path.extension() == ".nnf" ? pack_network(edited(unpack_network(original))) : edited(original));
    if (edit.contains("error"))
      EXPECT_THAT(refusal_of_file(scratch / "tiny.info"), HasSubstr(edit["error"].get<std::string>()));
    else
      EXPECT_EQ(checksum(read_model(scratch / "tiny.info")), checksum(tiny()));
    write_file(path, original);
  }
}

TEST(NeuroChem, TheExtensionMayHaveAnyCaseAndAnotherIsNamed) {
  const Scratch scratch;
  for (const char* name : {"TINY.INFO", "tiny.info.txt"})
    write_file(scratch / name, read_file(samples / "tiny.info"));
  EXPECT_EQ(checksum(read_model(scratch / "TINY.INFO")), checksum(tiny()));
  EXPECT_THAT(refusal_of_file(scratch / "tiny.info.txt"), HasSubstr("its name ends in '.txt'"));
}

class DamagedNeuroChem : public testing::Test {
 protected:
  std::string refusal_with(const std::string& file, const std::string& bytes) {
    write_file(scratch_ / file, bytes);
    return refusal_of_file(scratch_ / "tiny.info");
  }

 private:
  Scratch scratch_;
};

TEST_F(DamagedNeuroChem, EveryTruncationOfANetworkNamesTheFile) {
  const std::string whole = read_file(samples / network_file);
  for (std::size_t size = 0; size < whole.size(); ++size)
    ASSERT_THAT(refusal_with(network_file, whole.substr(0, size)), HasSubstr(network_file)) << size;
}

TEST_F(DamagedNeuroChem, EmptyInfo) { EXPECT_THAT(refusal_with("tiny.info", ""), HasSubstr("it is empty")); }

TEST_F(DamagedNeuroChem, EveryTruncationOfTheSelfEnergiesThatLosesADigitNamesTheFile) {
  const std::string whole = read_file(samples / "tiny/sae_linfit.dat");
  for (std::size_t size = 0; size <= whole.find_last_not_of("0\n"); ++size)
    ASSERT_THAT(refusal_with("tiny/sae_linfit.dat", whole.substr(0, size)), HasSubstr("sae_linfit.dat"))
        << size;
}

TEST_F(DamagedNeuroChem, HugeTextFile) {
  EXPECT_THAT(refusal_with("tiny.info", std::string(2 << 20, '\n')), HasSubstr("over the limit of 1048576"));
}

TEST_F(DamagedNeuroChem, DecompressionBomb) {
  const std::string bomb = pack_network(std::string(2 << 20, ' '));
  EXPECT_THAT(refusal_with(network_file, bomb), HasSubstr("limit of 1048576"));
  EXPECT_THAT(refusal_with(network_file, replaced(bomb, "2097152=", "100=")),
              HasSubstr("more than its stated 100"));
}

TEST_F(DamagedNeuroChem, TooManyLayers) {
  std::string text;
  for (int layer = 0; layer < 33; ++layer) text += "layer [ ]";
  EXPECT_THAT(refusal_with(network_file, pack_network(text)), HasSubstr("more layers than the limit of 32"));
}

struct PublishedFolder {
  const char* info;
  const char* name;
  const char* doi;
};

class Published : public testing::TestWithParam<PublishedFolder> {};

TEST_P(Published, HasItsNameAndPaper) {
  const char* folder = std::getenv("LAMMPS_POTENTIALS");
  const auto path = std::filesystem::path(folder != nullptr ? folder : "") / GetParam().info;
  if (!std::filesystem::exists(path)) GTEST_SKIP() << GetParam().info << " is not in LAMMPS_POTENTIALS";
  const Model model = read_model(path);
  EXPECT_EQ(model.name, GetParam().name);
  EXPECT_THAT(model.citation, HasSubstr(GetParam().doi));
  EXPECT_EQ(model.member_count(), 8);
}

INSTANTIATE_TEST_SUITE_P(NeuroChem, Published,
                         testing::Values(PublishedFolder{"ani-1x_8x.info", "ANI-1x", "10.1063/1.5023802"},
                                         PublishedFolder{"ani-1ccx_8x.info", "ANI-1ccx",
                                                         "s41467-019-10827-4"},
                                         PublishedFolder{"ani-2x_8x.info", "ANI-2x", "acs.jctc.0c00121"},
                                         PublishedFolder{"ani-1xnr.info", "ANI-1xnr", "s41557-023-01427-3"}));

}  // namespace
}  // namespace ani::test
