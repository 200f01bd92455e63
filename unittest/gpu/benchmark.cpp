// gpu_benchmark MODEL DATA_FILE COPIES_X COPIES_Y COPIES_Z MEMBERS ELEMENT...
//
// Times forces and the virial on each path, with the atoms and their list on the device as Kokkos has them.
// It prints each kernel's time, and then a Markdown table of whole evaluations.

#include <chrono>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ani/cuda/cuda_engine.h"
#include "ani/io/model_file.h"
#include "gpu/cublas_baseline.h"
#include "gpu/device_system.h"
#include "gpu/periodic_list.h"
#include "support/data_file.h"

namespace ani::test {
namespace {

constexpr double skin = 2;  // LAMMPS's default in real units
constexpr double seconds_per_timing = 0.5;

struct Timing {
  int steps = 0;
  double seconds = 0;
};

Timing time_steps(const Potential& potential, const cuda::Options& options, DeviceSystem& system,
                  const Request& request) {
  const auto engine = cuda::make_engine(potential, Precision::float32, options);
  for (int step = 0; step < 2; ++step)
    engine->compute(system.atoms, request, system.results);  // and a graph is made
  if (!system.results.status.trusted()) throw Error("a force is not finite");
  if (options.kernel_times != nullptr) options.kernel_times->clear();

  Timing timing;
  const auto start = std::chrono::steady_clock::now();
  for (; timing.seconds < seconds_per_timing; ++timing.steps) {
    engine->compute(system.atoms, request, system.results);
    timing.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return timing;
}

// By kernel name. The first layer is taken to have the blocks of all the elements that are present.
std::map<std::string, std::vector<ProductShape>> product_shapes(const Model& model, const Neighborhood& atoms,
                                                                int members) {
  std::map<int, int> rows_of_element;
  for (int atom = 0; atom < atoms.owned_count; ++atom) ++rows_of_element[atoms.element(atom)];
  FeatureLayout present = model.layout();
  present.elements = static_cast<int>(rows_of_element.size());

  std::map<std::string, std::vector<ProductShape>> shapes;
  for (const auto& [element, rows] : rows_of_element) {
    const Network& network = model.members.front()[element];
    for (std::size_t layer = 0; layer + 1 < network.size(); ++layer) {
      const bool first = layer == 0;
      const int inputs = first ? present.size() : network[layer].inputs;
      const int outputs = network[layer].outputs;
      shapes["forward " + std::to_string(layer + 1)].push_back({rows, inputs, outputs, members, first});
      shapes["backward " + std::to_string(layer + 1)].push_back(
          {rows, first ? members * outputs : outputs, inputs, first ? 1 : members, false});
    }
  }
  // A fast path's one kernel does all of them.
  std::vector<ProductShape> all;
  for (const auto& [name, layer] : shapes) all.insert(all.end(), layer.begin(), layer.end());
  shapes["networks"] = all;
  return shapes;
}

void print_kernel(const std::string& name, double seconds, int atoms,
                  const std::vector<ProductShape>& shapes) {
  std::printf("  %-12s %12.1f %9.2f", name.c_str(), 1e6 * seconds, 1e9 * seconds / atoms);
  if (!shapes.empty()) {
    double operations = 0;
    for (const ProductShape& shape : shapes)
      operations += 2.0 * shape.rows * shape.depth * shape.columns * shape.batch;
    std::printf(" %9.3g", 1e-12 * operations / seconds);
    if (const std::optional<double> baseline = time_cublas(shapes)) {
      std::printf(" %12.1f %9.3g", 1e6 * *baseline, 1e-12 * operations / *baseline);
    }
  }
  std::printf("\n");
}

// Prints the kernels' times, and returns the path's row of the table.
std::string time_path(const Potential& potential, cuda::Path path, const Neighborhood& atoms,
                      const Request& request) {
  DeviceSystem system(atoms, Layout::column_major);
  cuda::Options options;
  options.path = path;
  options.log = [](const cuda::PathNote& note) {
    throw Error(note.text);
  };  // the time would be another path's
  const Timing whole = time_steps(potential, options, system, request);

  std::vector<cuda::KernelTime> kernels;
  options.kernel_times = &kernels;
  options.startup_check = false;  // it has just passed
  const int steps = time_steps(potential, options, system, request).steps;
  auto shapes = product_shapes(potential.model(), atoms, request.member_count);
  std::printf("path %-9s %12s %9s %9s %12s %9s\n", name_of(path).c_str(), "us/step", "ns/atom", "TFLOP/s",
              "cuBLAS us", "TFLOP/s");
  for (const auto& [name, seconds] : kernels)
    print_kernel(name, seconds / steps, atoms.owned_count, shapes[name]);

  char row[200];
  std::snprintf(row, sizeof(row), "| %d | %d | %s | %.1f | %.4g | %.5f |\n", atoms.owned_count,
                request.member_count, name_of(path).c_str(), 1e6 * whole.seconds / whole.steps,
                1e-6 * atoms.owned_count * whole.steps / whole.seconds,
                system.results.energy / atoms.owned_count);
  return row;
}

// A path that fails does not stop the others. Returns whether all ran.
bool benchmark(const std::vector<std::string>& arguments) {
  const Potential potential(std::make_shared<Model>(read_model(arguments[0])));
  const Model& model = potential.model();
  const Cluster list =
      periodic_list(read_data_file(arguments[1], model, {arguments.begin() + 6, arguments.end()}),
                    {std::stoi(arguments[2]), std::stoi(arguments[3]), std::stoi(arguments[4])},
                    model.element_count(), model.cutoff() + skin);
  Request request;
  request.virial = true;
  request.member_count = std::stoi(arguments[5]);

  std::string table =
      "| Atoms | Members | Path | Microseconds a step | Million atom-steps/s | Energy an atom, kcal/mol "
      "|\n|---|---|---|---|---|---|\n";
  bool all_ran = true;
  for (const cuda::Path path : cuda::paths) {
    const std::string failure =
        failure_of([&] { table += time_path(potential, path, list.neighborhood(), request); });
    if (!failure.empty()) std::printf("path %s FAILED: %s\n", name_of(path).c_str(), failure.c_str());
    all_ran = all_ran && failure.empty();
    std::fflush(stdout);
  }
  std::printf("%s", table.c_str());
  return all_ran;
}

}  // namespace
}  // namespace ani::test

int main(int argc, char** argv) try {
  if (argc < 8)
    throw ani::Error("usage: gpu_benchmark MODEL DATA_FILE COPIES_X COPIES_Y COPIES_Z MEMBERS ELEMENT...");
  return ani::test::benchmark({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
