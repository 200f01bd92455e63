#include "ani/io/safetensors.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ani/io/failure.h"
#include "ani/io/limits.h"

namespace ani::io {
namespace {

using nlohmann::json;

constexpr std::uint64_t length_bytes = sizeof(std::uint64_t);

std::uint64_t to_size(const json& number) {
  if (!number.is_number_unsigned() || number.get<std::uint64_t>() > limits::model_bytes)
    fail("its header has a size that is not a whole number up to ", limits::model_bytes);
  return number.get<std::uint64_t>();
}

StoredTensor to_tensor(const json& entry, std::uint64_t data_start) {
  const json& offsets = entry.at("data_offsets");
  if (offsets.size() != 2) fail("its header gives a tensor ", offsets.size(), " offsets, not two");
  StoredTensor tensor{entry.at("dtype").get<std::string>(),
                      {},
                      data_start + to_size(offsets.at(0)),
                      data_start + to_size(offsets.at(1))};
  for (const json& extent : entry.at("shape")) tensor.shape.push_back(to_size(extent));
  return tensor;
}

void require_tiling(const Header& header, std::uint64_t data_start, std::uint64_t file_size) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  ranges.reserve(header.tensors.size());
  for (const auto& [name, tensor] : header.tensors) ranges.emplace_back(tensor.begin, tensor.end);
  std::sort(ranges.begin(), ranges.end());
  std::uint64_t position = data_start;
  for (const auto& [begin, end] : ranges) {
    if (begin != position || end < begin) fail("its tensors overlap or leave a gap; convert the model again");
    position = end;
  }
  if (position != file_size)
    fail("it ", position > file_size ? "is truncated" : "is too long", ", with ", file_size,
         " bytes where its header describes ", position, "; copy or download it again");
}

}  // namespace

json parse_json(const std::string& text) {
  return json::parse(text, [](int depth, json::parse_event_t, const json&) {
    if (depth > limits::nesting) fail("its header is nested deeper than the limit of ", limits::nesting);
    return true;
  });
}

bool starts_as_safetensors(const Bytes& bytes) {
  return bytes.size() > length_bytes && bytes.slice(length_bytes, 1) == "{";
}

void refuse_known_kind(const Bytes& bytes) {
  const std::string start = bytes.slice(0, 64);
  const auto starts_with = [&](const char* magic) { return start.rfind(magic, 0) == 0; };
  if (start.empty()) fail("it is empty; copy or download it again");
  if (starts_with("PK\3\4") || starts_with("\x80\2"))
    fail("it is a PyTorch file or another archive; convert it with `ml-ani convert`, ",
         "and name the .safetensors file that it writes in place of this one");
  if (starts_with("version https://git-lfs"))
    fail("it is a Git LFS pointer; fetch the file with `git lfs pull`");
  if (starts_with("<")) fail("it is a web page; download the raw file instead");
  if (start.size() <= length_bytes) fail("it is truncated; copy or download it again");
}

Header read_header(const Bytes& bytes) {
  if (!starts_as_safetensors(bytes)) {
    refuse_known_kind(bytes);
    fail("it is not a native file; make one with `ml-ani convert`");
  }
  bytes.require_at_most(limits::model_bytes);
  std::uint64_t length = 0;
  bytes.copy(0, length_bytes, &length);
  if (length > limits::header_bytes)
    fail("its header of ", length, " bytes is over the limit of ", limits::header_bytes);
  std::string text(length, '\0');
  bytes.copy(length_bytes, length, text.data());

  Header header;
  try {
    const json entries = parse_json(text);
    for (const auto& [name, entry] : entries.items()) {
      if (name == "__metadata__")
        header.metadata = entry.get<Metadata>();
      else
        header.tensors[name] = to_tensor(entry, length_bytes + length);
    }
  } catch (const json::exception& error) {
    fail("its header is damaged; copy or download it again (", error.what(), ")");
  }
  require_tiling(header, length_bytes + length, bytes.size());
  return header;
}

std::string write_safetensors(const Metadata& metadata, const std::vector<StackedTensor>& tensors) {
  json entries = {{"__metadata__", metadata}};
  std::uint64_t data_bytes = 0;
  for (const StackedTensor& tensor : tensors) {
    const std::uint64_t begin = data_bytes;
    for (const auto* slice : tensor.slices) data_bytes += slice->size() * sizeof(float);
    entries[tensor.name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data_bytes}}};
  }
  // A name taken from a path need not be UTF-8.
  std::string text = entries.dump(-1, ' ', false, json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');  // aligns the tensors
  const std::uint64_t length = text.size();

  std::string file;
  file.reserve(length_bytes + length + data_bytes);
  file.append(reinterpret_cast<const char*>(&length), length_bytes).append(text);
  for (const StackedTensor& tensor : tensors)
    for (const auto* slice : tensor.slices)
      file.append(reinterpret_cast<const char*>(slice->data()), slice->size() * sizeof(float));
  return file;
}

}  // namespace ani::io
