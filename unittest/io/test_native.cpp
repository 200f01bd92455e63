#include <cstring>
#include <nlohmann/json.hpp>

#include "io/refusal.h"
#include "io/scratch.h"
#include "support/random_model.h"

namespace ani::test {
namespace {

std::string version_1() { return read_file(samples / "version-1.safetensors"); }

std::string version_2() { return read_file(samples / "version-2.safetensors"); }

std::string with_length(const std::string& header) {
  const std::uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header;
}

// The file with its header edited. The constants are a string inside JSON: ` stands for its escaped quotes.
std::string edited(const std::string& old, const std::string& replacement,
                   const std::string& file = version_1()) {
  const auto escaped = [](const std::string& text) { return replace_all(text, "`", R"(\")"); };
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), sizeof length);
  return with_length(replaced(file.substr(8, length), escaped(old), escaped(replacement))) +
         file.substr(8 + length);
}

std::string refusal_of(const std::string& bytes) {
  return refusal([&] { from_native(bytes); });
}

TEST(Native, Version1StillOpens) {
  Model model = from_native(version_1());
  EXPECT_EQ(checksum_text(checksum(model)), "b7323c70");  // from the Python package, which wrote it
  EXPECT_EQ(model.name, "tiny with xTB repulsion");
  const RepulsionTerm repulsion = model.repulsion.value_or(RepulsionTerm());
  EXPECT_EQ(repulsion.cutoff.shape, CutoffShape::smooth);
  EXPECT_EQ(repulsion.cutoff.radius, 5.1);
  EXPECT_EQ(repulsion.pairs.at(0).power, 1);
  EXPECT_EQ(repulsion.pairs.at(1).power, 1.5);
  model.repulsion.reset();
  EXPECT_EQ(checksum(model), checksum(read_model(samples / "tiny.info")));
}

TEST(Native, Version2StillOpens) {
  const Model model = from_native(version_2());
  EXPECT_EQ(checksum_text(checksum(model)), "2ca1537b");  // from the Python package, which wrote it
  EXPECT_EQ(model.repulsion.value_or(RepulsionTerm()).cutoff.shape, CutoffShape::none);
  EXPECT_EQ(model.cutoff(), 8);
  EXPECT_EQ(model.network_cutoff(), 5.2);
  EXPECT_EQ(model.dispersion.value_or(DispersionTerm()).elements.at(1).reference_count, 3);
  EXPECT_EQ(model.charges.value_or(ChargeTerm()).networks.at(1).at(0).weights,
            model.members[0][1][0].weights);
  EXPECT_EQ(checksum(from_native(to_native(model))), checksum(model));
}

TEST(Native, WritesTheOldestVersionThatHoldsTheModel) {
  EXPECT_THAT(to_native(from_native(version_1())), HasSubstr(R"("format_version":"1")"));
  EXPECT_THAT(to_native(from_native(version_2())), HasSubstr(R"("format_version":"2")"));
}

TEST(Native, TheShippedModelIsAni1x) {
  const Model model = read_model(source_path("potentials/ani1x.safetensors"));
  EXPECT_EQ(model.name, "ANI-1x");
  EXPECT_THAT(model.citation, HasSubstr("10.1063/1.5023802"));
  EXPECT_EQ(model.member_count(), 8);
  EXPECT_EQ(checksum_text(checksum(model)), "860130fe");
}

TEST(Native, KeepsEveryTerm) {
  for (const ModelShape& shape : {ModelShape(), smooth_shape(), dispersion_shape()}) {
    Model model = *random_model(shape);
    model.name = "a \"name\"";
    model.citation = "@Misc{key,\n author = {Mako\xC5\x9B}}";
    const Model copy = from_native(to_native(model));
    EXPECT_EQ(checksum(copy), checksum(model));
    EXPECT_EQ(copy.name, model.name);
    EXPECT_EQ(copy.citation, model.citation);
  }
}

TEST(Native, KeepsAModelWhoseNameIsNotUtf8) {
  Model model = from_native(version_1());
  model.name = "mod\xE8le";
  EXPECT_EQ(checksum(from_native(to_native(model))), checksum(model));
}

TEST(Native, RefusesEveryTruncation) {
  const std::string whole = version_1();
  for (std::size_t size = 1; size < whole.size(); size += size < 16 ? 1 : 13)
    ASSERT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("truncated")) << size;
  EXPECT_THAT(refusal_of(whole + "x"), HasSubstr("too long"));
}

TEST(Native, NoticesAFlippedBit) {
  std::string bytes = version_1();
  bytes[bytes.size() - 4] ^= 1;
  EXPECT_THAT(refusal_of(bytes), HasSubstr("it is damaged, with checksum"));
}

TEST(Native, NamesOtherKindsOfFile) {
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("PK\3\4 and more"), HasSubstr("name the .safetensors file that it writes"));
  EXPECT_THAT(refusal_of("version https://git-lfs.github.com/spec/v1"), HasSubstr("git lfs pull"));
  EXPECT_THAT(refusal_of("<!DOCTYPE html>"), HasSubstr("web page"));
  EXPECT_THAT(refusal_of(with_length("{}")), HasSubstr("not an ML-ANI model"));
  EXPECT_THAT(refusal_of_file(samples / "tiny"), HasSubstr("give its .info file"));
  EXPECT_THAT(refusal_of_file(samples / "absent"), HasSubstr("absent': cannot read it"));
}

TEST(Native, ReadsEachEditOrNamesItsFault) {
  const auto edits = nlohmann::json::parse(read_file(samples / "native-edits.json"));
  ASSERT_FALSE(edits.empty());
  for (const auto& edit : edits) {
    SCOPED_TRACE(edit["name"].get<std::string>());
    const std::string sample = edit.contains("version") ? version_2() : version_1();
    std::string file = edited(
        edit["old"], edit["new"].get<std::string>() + std::string(edit.value("padding", 0), ' '), sample);
    if (edit.contains("unchecked")) file = edited(R"("checksum")", R"("unchecked")", file);
    if (edit.contains("error"))
      EXPECT_THAT(refusal_of(file), HasSubstr(edit["error"].get<std::string>()));
    else
      EXPECT_EQ(checksum(from_native(file)) != checksum(from_native(sample)), edit.contains("differs"));
  }
}

TEST(Native, OpensWhatAReleaseWroteWhateverItsSelfEnergies) {
  const Model model = read_model(source_path("unittest/reference/models/odd-shapes.safetensors"));
  EXPECT_LT(model.self_energies.at(2), -75);  // hydrogen's
}

TEST(Native, RefusesPastItsLimits) {
  EXPECT_THAT(refusal_of(std::string(8, '\xFF') + "{}"), HasSubstr("over the limit of 4194304"));
  const std::string nested(100000, '[');
  EXPECT_THAT(refusal_of(with_length("{\"a\":" + nested)), HasSubstr("nested deeper"));
  EXPECT_THAT(refusal_of(edited(R"(\"zeta\":)", R"(\"zeta\":)" + nested)), HasSubstr("nested deeper"));

  const Scratch scratch;
  std::filesystem::resize_file(scratch / "version-1.safetensors", (1 << 30) + 1);  // sparse
  EXPECT_THAT(refusal_of_file(scratch / "version-1.safetensors"), HasSubstr("over the limit of 1073741824"));
}

TEST(Native, KnowsWhichFileItCameFrom) {
  const Scratch scratch;
  write_file(scratch / "a.pt", "123456789");  // whose CRC-32 is the standard check value
  write_file(scratch / "a.safetensors", edited(R"("name":)", R"("source_checksum":"cbf43926","name":)"));
  EXPECT_TRUE(was_converted_from(scratch / "a.safetensors", scratch / "a.pt"));
  EXPECT_FALSE(was_converted_from(scratch / "version-1.safetensors", scratch / "a.pt"));
  write_file(scratch / "a.pt", "123456780");
  EXPECT_FALSE(was_converted_from(scratch / "a.safetensors", scratch / "a.pt"));
}

}  // namespace
}  // namespace ani::test
