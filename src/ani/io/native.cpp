// The native format: constants in the metadata, and each layer's tensors stacked over the members.
#include "ani/io/constants_json.h"
#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/io/limits.h"
#include "ani/io/model_file.h"
#include "ani/io/safetensors.h"
#include "ani/words.h"

namespace ani {
namespace io {
namespace {

constexpr const char* format_name = "ml-ani";
constexpr const char* charge_prefix = "charges.";

// The oldest that holds the model, so that an earlier release opens it if it can.
const char* format_version(const Model& model) {
  const bool ends_in_a_step = model.repulsion && model.repulsion->cutoff.shape == CutoffShape::none;
  return model.dispersion || model.charges || ends_in_a_step ? "2" : "1";
}

std::string tensor_name(const std::string& element, std::size_t layer, const char* part) {
  return join(element, '.', layer, '.', part);
}

void require_known_format(Metadata& metadata) {
  if (metadata["format"] != format_name)
    fail("it is a safetensors file but not an ML-ANI model; make one with `ml-ani convert`");
  const std::string& version = metadata["format_version"];
  if (version != "1" && version != "2")
    fail("it has format version '", version, "' and this ML-ANI reads versions 1 and 2; update ML-ANI");
}

// Removes a tensor from the header, once sure that its bytes hold its shape.
std::optional<StoredTensor> take_tensor(Header& header, const std::string& name, std::size_t rank) {
  auto entry = header.tensors.extract(name);
  if (!entry) return std::nullopt;
  const StoredTensor& tensor = entry.mapped();
  if (tensor.type != "F32") fail("tensor ", name, " is ", tensor.type, "; it must be F32");
  if (tensor.shape.size() != rank) fail("tensor ", name, " has ", tensor.shape.size(), " axes, not ", rank);
  double bytes = sizeof(float);  // a double cannot overflow here
  for (const std::uint64_t extent : tensor.shape) bytes *= static_cast<double>(extent);
  if (bytes == 0 || bytes != static_cast<double>(tensor.end - tensor.begin))
    fail("tensor ", name, " is empty, or its shape does not fit its ", tensor.end - tensor.begin, " bytes");
  if (tensor.shape[0] > limits::members)
    fail("it has ", tensor.shape[0], " members, over the limit of ", limits::members);
  return tensor;
}

std::vector<float> read_slice(const Bytes& bytes, const StoredTensor& tensor, std::size_t member) {
  const std::uint64_t slice_bytes = (tensor.end - tensor.begin) / tensor.shape[0];
  std::vector<float> values(slice_bytes / sizeof(float));
  bytes.copy(tensor.begin + member * slice_bytes, slice_bytes, values.data());
  return values;
}

void read_networks(const Bytes& bytes, Header& header, const Words& symbols, std::size_t element,
                   std::vector<Member>& members) {
  const std::string& symbol = symbols[element];
  for (std::size_t layer = 0; layer <= limits::layers; ++layer) {
    const std::string name = tensor_name(symbol, layer, "weight");
    const auto weights = take_tensor(header, name, 3);
    if (!weights && layer == 0) fail("tensor ", name, " is missing; convert the model again");
    if (!weights) return;
    const auto biases = take_tensor(header, tensor_name(symbol, layer, "bias"), 2);
    if (members.empty()) members.assign(weights->shape[0], Member(symbols.size()));
    if (weights->shape[0] != members.size() || (biases && biases->shape[0] != members.size()))
      fail("layer ", layer + 1, " of ", symbol, " does not have the ", members.size(),
           " members of the rest");
    for (std::size_t member = 0; member < members.size(); ++member)
      members[member][element].push_back(
          {static_cast<int>(weights->shape[2]), static_cast<int>(weights->shape[1]),
           read_slice(bytes, *weights, member),
           biases ? read_slice(bytes, *biases, member) : std::vector<float>()});
  }
  fail("the network of ", symbol, " has more layers than the limit of ", limits::layers);
}

// As the tensors' names have them.
Words prefixed(const std::string& prefix, Words symbols) {
  for (std::string& symbol : symbols) symbol.insert(0, prefix);
  return symbols;
}

std::vector<Member> read_members(const Bytes& bytes, Header& header, const Words& symbols) {
  std::vector<Member> members;
  for (std::size_t element = 0; element < symbols.size(); ++element)
    read_networks(bytes, header, symbols, element, members);
  return members;
}

void stack_networks(const Words& symbols, const Member* first, std::uint64_t count,
                    std::vector<StackedTensor>& tensors) {
  for (std::size_t element = 0; element < symbols.size(); ++element) {
    const Network& network = first->at(element);
    for (std::size_t layer = 0; layer < network.size(); ++layer) {
      const auto stack = [&](const char* part, std::vector<float> Layer::*values, const Shape& shape) {
        tensors.push_back({tensor_name(symbols[element], layer, part), shape, {}});
        for (std::uint64_t member = 0; member < count; ++member)
          tensors.back().slices.push_back(&(first[member][element][layer].*values));
      };
      const std::uint64_t outputs = network[layer].outputs;
      const std::uint64_t inputs = network[layer].inputs;
      stack("weight", &Layer::weights, {count, outputs, inputs});
      if (!network[layer].biases.empty()) stack("bias", &Layer::biases, {count, outputs});
    }
  }
}

std::vector<StackedTensor> tensors_of(const Model& model) {
  std::vector<StackedTensor> tensors;
  stack_networks(model.elements, &model.members.at(0), model.members.size(), tensors);
  if (model.charges)
    stack_networks(prefixed(charge_prefix, model.elements), &model.charges->networks, 1, tensors);
  return tensors;
}

}  // namespace

Model read_native(const Bytes& bytes) {
  Header header = read_header(bytes);
  Metadata& metadata = header.metadata;
  require_known_format(metadata);
  Model model = within("its constants", [&] { return constants_from_json(metadata["constants"]); });
  validate_constants(model);
  model.members = read_members(bytes, header, model.elements);
  if (model.charges) {
    std::vector<Member> members = read_members(bytes, header, prefixed(charge_prefix, model.elements));
    if (members.size() != 1) fail("its charge networks have ", members.size(), " members, not 1");
    model.charges->networks = std::move(members.front());
  }
  if (!header.tensors.empty())
    fail("tensor ", header.tensors.begin()->first, " belongs to no layer; convert the model again");
  validate(model);

  if (metadata.count("checksum") != 0) {
    const std::string actual = checksum_text(checksum(model));
    if (actual != metadata["checksum"])
      fail("it is damaged, with checksum ", actual, " where it records ", metadata["checksum"],
           "; copy or download it again");
  } else {  // edited by hand; what a release wrote must always open
    require_plausible_self_energies(model);
  }
  model.name = metadata["name"];
  model.citation = metadata["citation"];
  return model;
}

}  // namespace io

std::string to_native(const Model& model) {
  return io::write_safetensors({{"format", io::format_name},
                                {"format_version", io::format_version(model)},
                                {"constants", io::constants_to_json(model)},
                                {"checksum", checksum_text(checksum(model))},
                                {"name", model.name},
                                {"citation", model.citation}},
                               io::tensors_of(model));
}

Model from_native(std::string_view bytes) {
  return io::within("Native model", [&] { return io::read_native(io::Bytes::borrowing(bytes)); });
}

}  // namespace ani
