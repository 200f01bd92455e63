#include "benchmark/workload.h"

#include <map>

#include "support/data_file.h"
#include "support/files.h"
#include "support/random_model.h"

namespace ani::test {

const Potential& benchmark_potential() {
  static const Potential potential = [] {
    ModelShape shape{7, 8, 16, 8, 4, {256, 192, 160}};
    shape.elements_differ = false;
    const std::shared_ptr<Model> model = random_model(shape);
    model->radial.cutoff.radius = 5.1;
    model->angular.cutoff.radius = 3.5;
    return Potential(model);
  }();
  return potential;
}

Neighborhood benchmark_system(const std::string& name) {
  static std::map<std::string, System> systems;
  if (systems.count(name) == 0) {
    const Model& model = benchmark_potential().model();
    const bool is_water = name == "water";
    const std::string path =
        source_path("examples/" + std::string(is_water ? "water/" : "speed/") + name + ".data");
    const Structure structure =
        read_data_file(path, model, is_water ? std::vector<std::string>{"H", "O"} : model.elements);
    systems.emplace(name, make_system(structure, model.cutoff() + 2));
  }
  return systems.at(name).cluster.neighborhood();
}

std::vector<int> hydrogens(const Neighborhood& atoms, int most) {
  std::vector<int> centres;
  for (int atom = 0; atom < atoms.owned_count && static_cast<int>(centres.size()) < most; ++atom) {
    if (atoms.element(atom) == 0) centres.push_back(atom);
  }
  return centres;
}

}  // namespace ani::test
