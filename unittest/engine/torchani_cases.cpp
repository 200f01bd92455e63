// Every case in unittest/reference, against TorchANI's float64 values.

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "ani/io/model_file.h"
#include "engine/engine_suite.h"
#include "support/data_file.h"

namespace ani::test {
namespace {

const std::filesystem::path cases_folder = ANI_SOURCE_DIR "/unittest/reference";

std::vector<double> flatten(const nlohmann::json& rows) {
  std::vector<double> values;
  for (const auto& row : rows) values.insert(values.end(), row.begin(), row.end());
  return values;
}

Evaluation expected_values(const nlohmann::json& values) {
  Evaluation expected;
  expected.energy = values["energy"];
  expected.virial = values["virial"];
  expected.member_energies = values["member_energies"].get<std::vector<double>>();
  expected.atom_energies = values["atom_energy"].get<std::vector<double>>();
  expected.forces = flatten(values["force"]);
  expected.centroid_virials = flatten(values["centroid_virial"]);
  return expected;
}

std::string model_path(const std::string& name) {
  return name == "ani-1x_8x.info" ? ANI_SOURCE_DIR "/potentials/ani1x.safetensors"
                                  : (cases_folder / name).string();
}

TEST_P(EngineSuite, MatchesTorchAni) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder)) {
    if (entry.path().extension() == ".json") paths.insert(entry.path());
  }
  ASSERT_GE(paths.size(), 9U);
  std::string model_name;
  for (std::filesystem::path path : paths) {
    const nlohmann::json values = nlohmann::json::parse(std::ifstream(path));
    if (values["model"] != model_name) {
      model_name = values["model"];
      use(std::make_shared<Model>(read_model(model_path(model_name))));
    }
    Structure structure = read_data_file(path.replace_extension(".data"), model(), values["elements"]);
    const std::string boundary = values["boundary"];
    structure.periodic = {boundary[0] == 'p', boundary[2] == 'p', boundary[4] == 'p'};
    Request request = everything();
    request.atom_virials = false;  // the cases do not hold them
    EXPECT_TRUE(agree(evaluate(engine(), system(structure), request), expected_values(values), precision()))
        << path.stem();
  }
}

}  // namespace
}  // namespace ani::test
