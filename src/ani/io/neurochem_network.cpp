#include "ani/io/neurochem_network.h"

#include <bzlib.h>

#include <algorithm>
#include <filesystem>

#include "ani/io/bytes.h"
#include "ani/io/failure.h"
#include "ani/io/limits.h"
#include "ani/io/text.h"

namespace ani::io {
namespace {

namespace fs = std::filesystem;

constexpr int celu_code = 9;
constexpr int linear_code = 6;

// The file is "LENGTH=", a line end and a bzip2 stream.
std::string decompress(const Bytes& bytes) {
  bytes.require_at_most(limits::text_bytes);
  std::string packed = bytes.slice(0, bytes.size());
  const std::size_t start = packed.find("BZh");
  if (start == std::string::npos) fail("it holds no bzip2 stream; copy or download it again");
  const int length =
      within("its stated length", [&] { return to_count(split(packed, "=").front(), limits::text_bytes); });
  std::string text(length, '\0');
  unsigned size = length;
  const int status =
      BZ2_bzBuffToBuffDecompress(text.data(), &size, &packed[start], packed.size() - start, 0, 0);
  if (status == BZ_OUTBUFF_FULL) fail("it decompresses to more than its stated ", length, " bytes");
  if (status != BZ_OK) fail("it is truncated or damaged; copy or download it again, as a binary file");
  text.resize(size);
  return text;
}

// The statements inside each "layer [ ... ]". They end in semicolons, and may hold brackets of their own.
std::vector<Settings> parse_layers(std::string_view text) {
  std::vector<Settings> layers;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[' && ++depth == 1) begin = at + 1;
    if (text[at] == ']' && --depth == 0) layers.emplace_back(split(text.substr(begin, at - begin), ";"));
    if (layers.size() > limits::layers) fail("it has more layers than the limit of ", limits::layers);
  }
  if (depth != 0 || layers.empty()) fail("it does not describe complete layers");
  return layers;
}

// `reference` is FILE:name[count].
std::vector<float> read_floats(const fs::path& folder, const std::string& reference, std::uint64_t count,
                               std::uint64_t& byte_budget) {
  constexpr std::string_view prefix = "FILE:";
  if (reference.rfind(prefix, 0) != 0) fail("its parameters are not given as FILE:name[count]");
  const std::string name = split(reference.substr(prefix.size()), "[").front();
  return within(name, [&] {
    const std::uint64_t size = count * sizeof(float);
    if (size > byte_budget) fail("it takes the model over the limit of ", limits::model_bytes, " bytes");
    byte_budget -= size;
    const Bytes bytes = Bytes::of_file((folder / name).string());
    if (bytes.size() != size)
      fail("it ", bytes.size() < size ? "is truncated" : "is too long", ", with ", bytes.size(),
           " bytes where its layer needs ", size, "; copy or download it again");
    std::vector<float> values(count);
    bytes.copy(0, size, values.data());
    return values;
  });
}

void require_supported(const Settings& layer, bool last) {
  if (layer.number("activation") != (last ? linear_code : celu_code))
    fail("activation ", layer.text("activation"), " is not supported; hidden layers need ", celu_code,
         " (CELU) and the last ", linear_code, " (linear)");
  for (const char* key : {"type", "btchnorm"})
    if (layer.all().count(key) != 0 && layer.number(key) != 0)
      fail(key, "=", layer.text(key), " is not supported; only plain dense layers are");
}

}  // namespace

Network read_neurochem_network(const std::string& path, int features, std::uint64_t& byte_budget) {
  const std::vector<Settings> layers = parse_layers(decompress(Bytes::of_file(path)));
  const fs::path folder = fs::path(path).parent_path();
  Network network;
  for (const Settings& settings : layers) {
    const int given = network.empty() ? features : network.back().outputs;
    network.push_back(within(join("layer ", network.size() + 1), [&] {
      require_supported(settings, &settings == &layers.back());
      const int inputs = settings.count("blocksize", limits::features);
      const int outputs = settings.count("nodes", limits::layer_width);
      if (inputs != given)
        fail("it takes ", inputs, " inputs but is given ", given,
             "; is the constants file this model's own?");
      return Layer{inputs, outputs,
                   read_floats(folder, settings.text("weights"), static_cast<std::uint64_t>(inputs) * outputs,
                               byte_budget),
                   read_floats(folder, settings.text("biases"), outputs, byte_budget)};
    }));
  }
  return network;
}

}  // namespace ani::io
