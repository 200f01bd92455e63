#include "ani/io/model_file.h"

#include <filesystem>

#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/io/safetensors.h"

namespace ani {
namespace {

std::string model_file(const std::string& path) { return "Model file '" + path + "'"; }

}  // namespace

Model read_model(const std::string& path) {
  return io::within(model_file(path), [&] {
    const std::filesystem::path file(path);
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored))
      io::fail("it is a folder; for a NeuroChem ensemble, give its .info file");
    Model model =
        file.extension() == ".info" ? io::read_neurochem(path) : io::read_native(io::Bytes::of_file(path));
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
