#include "support/reference_case.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/files.h"

namespace ani::test {
namespace {

std::string folder() { return source_path("unittest/reference/"); }

}  // namespace

std::vector<std::string> reference_case_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(folder())) {
    if (file.path().extension() == ".json") names.push_back(file.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

ReferenceCase::ReferenceCase(const std::string& name) : data_path(folder() + name + ".data") {
  const nlohmann::json fields = nlohmann::json::parse(read_file(folder() + name + ".json"));
  const std::string model = fields.at("model");
  model_path = model == "ani-1x_8x.info" ? source_path("potentials/ani1x.safetensors") : folder() + model;
  fields.at("boundary").get_to(boundary);
  fields.at("elements").get_to(elements);
  // To the library, a number is a list of itself.
  for (const auto& [field, rows] : fields.items()) {
    for (const nlohmann::json& row : rows) {
      for (const nlohmann::json& value : row) {
        if (value.is_number()) numbers_[field].push_back(value);
      }
    }
  }
}

}  // namespace ani::test
