// The safetensors container: a header's length, a JSON header, then the tensors. Only float32 is needed.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "ani/io/bytes.h"

namespace ani::io {

using Metadata = std::map<std::string, std::string>;
using Shape = std::vector<std::uint64_t>;

struct StoredTensor {
  std::string type;
  Shape shape;
  std::uint64_t begin = 0;  // from the start of the file
  std::uint64_t end = 0;
};

struct Header {
  Metadata metadata;
  std::map<std::string, StoredTensor> tensors;  // they tile the rest of the file
};

bool starts_as_safetensors(const Bytes& bytes);

// Says what a file is instead, where its first bytes tell; else returns.
void refuse_known_kind(const Bytes& bytes);

Header read_header(const Bytes& bytes);

struct StackedTensor {
  std::string name;
  Shape shape;
  std::vector<const std::vector<float>*> slices;  // along the first axis
};

std::string write_safetensors(const Metadata& metadata, const std::vector<StackedTensor>& tensors);

// Refuses deep nesting. Bad syntax throws nlohmann::json::exception.
nlohmann::json parse_json(const std::string& text);

}  // namespace ani::io
