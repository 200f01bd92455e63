#include <array>
#include <cstring>

#include "io/refusal.h"
#include "io/scratch.h"
#include "support/random_model.h"

namespace ani::test {
namespace {

std::string version_1() { return read_file(samples / "version-1.safetensors"); }

std::string with_length(const std::string& header) {
  const std::uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header;
}

// The sample with its header edited. The metadata's JSON is a string inside JSON, so its quotes are escaped.
std::string edited(const std::string& old, const std::string& replacement) {
  const std::string file = version_1();
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), sizeof length);
  return with_length(replaced(file.substr(8, length), old, replacement)) + file.substr(8 + length);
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

TEST(Native, TheShippedModelIsAni1x) {
  const Model model = read_model(source_path("potentials/ani1x.safetensors"));
  EXPECT_EQ(model.name, "ANI-1x");
  EXPECT_THAT(model.citation, HasSubstr("10.1063/1.5023802"));
  EXPECT_EQ(model.member_count(), 8);
  EXPECT_EQ(checksum_text(checksum(model)), "860130fe");
}

TEST(Native, KeepsEveryTerm) {
  for (const ModelShape& shape : {ModelShape(), smooth_shape()}) {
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
  EXPECT_THAT(refusal_of("PK\3\4 and more"), HasSubstr("ml-ani convert"));
  EXPECT_THAT(refusal_of("version https://git-lfs.github.com/spec/v1"), HasSubstr("git lfs pull"));
  EXPECT_THAT(refusal_of("<!DOCTYPE html>"), HasSubstr("web page"));
  EXPECT_THAT(refusal_of(with_length("{}")), HasSubstr("not an ML-ANI model"));
  EXPECT_THAT(refusal_of_file(samples / "tiny"), HasSubstr("give its .info file"));
  EXPECT_THAT(refusal_of_file(samples / "absent"), HasSubstr("absent': cannot read it"));
}

TEST(Native, NamesEachInconsistency) {
  const std::vector<std::array<const char*, 3>> edits = {
      {R"("format_version":"1")", R"("format_version":"2")", "update ML-ANI"},
      {R"("format_version":"1")", R"("format_version":1)", "header is damaged"},
      {R"(\"repulsion\")", R"(\"dispersion\")", "'dispersion' is unknown"},
      {R"(\"zeta\")", R"(\"order\":2,\"zeta\")", "angular: 'order' is unknown"},
      {R"(\"zeta\")", R"(\"beta\")", "'zeta' is missing"},
      {R"(\"zeta\":32.0)", R"(\"zeta\":\"32\")", "'zeta' has the wrong type"},
      {R"(\"zeta\":32.0)", R"(\"zeta\":1e300)", "zeta is inf"},
      {R"(\"zeta\":32.0)", R"(\"zeta\":16.0)", "checksum"},
      {R"(\"celu\")", R"(\"relu\")", "unknown activation 'relu'; known are celu and gelu"},
      {R"(\"smooth\")", R"(\"steep\")", "unknown cutoff_shape 'steep'"},
      {R"(,1.5])", "]", "each pair needs"},
      {"O.0.weight", "N.0.weight", "tensor O.0.weight is missing"},
      {"O.1.bias", "O.2.bias", "tensor O.2.bias belongs to no layer"},
      {"F32", "I32", "must be F32"},
      {"[2,3,10]", "[2,30]", "has 2 axes"},
      {"[2,3,10]", "[2,3,11]", "does not fit"},
      {"[2,3,10]", "[2,-3,10]", "not a whole number"},
      {"[2,3,10]", "[2,10,3]", "takes 3 inputs but is given 10"},
      {"[2,2,10]", "[1,4,10]", "does not have the 2 members"},
      {R"("data_offsets":[0,)", R"("data_offsets":[4,)", "overlap or leave a gap"},
  };
  for (const auto& [old, replacement, message] : edits)
    EXPECT_THAT(refusal_of(edited(old, replacement)), HasSubstr(message));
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
