#include "torch_model.h"

#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "ani/io/model_file.h"
#include "ani/setup/lookup.h"
#include "ani/torch/edge_engine.h"
#include "ani/torch/isolated_engine.h"
#include "ani/torch/script_model.h"
#include "comm.h"

namespace ani::glue {
namespace {

constexpr const char* suffix = ".pt";

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read " + path + ": " + LAMMPS_NS::utils::getsyserror());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string checksum_of(const std::string& bytes) {
  return checksum_text(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

Options TorchModel::read_options(const Words& words, const Keywords& further, const std::string& advice) {
  Options options;
  Words libraries;
  Keywords keywords = common_keywords(options);
  keywords.push_back({"ops", [&](const Words& values) { libraries.push_back(values[0]); }});
  keywords.insert(keywords.end(), further.begin(), further.end());
  read_keywords(words, keywords, advice);
  operator_libraries_ = libraries;
  return options;
}

std::string TorchModel::find(const std::string& name) const {
  if (const std::optional<std::string> path = find_model_file(name, suffix)) return *path;
  throw Error(model_not_found(name, suffix));
}

ModelFacts TorchModel::read(const std::string& path) {
  on_first_rank(lmp(), [&] { archive_ = read_file(path); });
  broadcast(lmp(), archive_);
  on_all_ranks(lmp(), [&] {
    for (const std::string& library : operator_libraries_) load_operators(library);
    // So that a faulty model is refused by the command that names it.
    make_engine({Device::cpu, options().precision.value_or(Precision::float32), lmp()->comm->nthreads},
                EnergyReference::total);
  });
  const std::string details = "TorchScript, " + std::to_string(traits_.hops) +
                              (traits_.hops == 1 ? " hop" : " hops") + ", in " + traits_.energy_unit;
  return {std::filesystem::path(path).stem(),
          checksum_of(archive_),
          "",
          details,
          traits_.elements,
          traits_.cutoff,
          traits_.cutoff,
          traits_.hops};
}

EngineChoice TorchModel::make_engine(const EngineOptions& options, EnergyReference reference) {
  try {
    std::unique_ptr<EdgeModel> model = load_script_model(archive_, options);
    traits_ = model->traits();
    std::unique_ptr<Engine> engine = make_edge_engine(std::move(model), options.precision);
    if (reference == EnergyReference::isolated) {
      engine = less_isolated_atoms(std::move(engine), static_cast<int>(traits_.elements.size()));
    }
    return {std::move(engine), ""};
  } catch (const Error& failure) {
    throw Error("cannot use " + path() + ": " + failure.what());
  }
}

std::unique_ptr<Engine> TorchModel::make_reference_engine(EnergyReference reference) {
  return make_engine({Device::cpu, Precision::float64, lmp()->comm->nthreads}, reference).engine;
}

}  // namespace ani::glue
