#include "ani/io/model_file.h"

#include <strings.h>

#include <filesystem>

#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/io/safetensors.h"

namespace ani {
namespace {

std::string model_file(const std::string& path) { return "Model file '" + path + "'"; }

Model read_either_format(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  if (strcasecmp(extension.c_str(), ".info") == 0) return io::read_neurochem(file);
  const io::Bytes bytes = io::Bytes::of_file(file);
  if (io::starts_as_safetensors(bytes)) return io::read_native(bytes);
  io::refuse_known_kind(bytes);
  io::fail("it is not a native file, and its name ends in '", extension,
           "'; if it describes a NeuroChem ensemble, rename it to end in '.info'");
}

}  // namespace

Model read_model(const std::string& path) {
  return io::within(model_file(path), [&] {
    const std::filesystem::path file(path);
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored))
      io::fail("it is a folder; for a NeuroChem ensemble, give its .info file");
    Model model = read_either_format(file);
    if (model.name.empty()) model.name = file.stem().string();
    return model;
  });
}

bool was_converted_from(const std::string& native_path, const std::string& source_path) {
  const std::string recorded = io::within(model_file(native_path), [&] {
    return std::string(io::read_header(io::Bytes::of_file(native_path)).metadata["source_checksum"]);
  });
  const std::uint32_t actual = io::within(
      model_file(source_path), [&] { return io::checksum_of_bytes(io::Bytes::of_file(source_path)); });
  return recorded == checksum_text(actual);
}

}  // namespace ani
