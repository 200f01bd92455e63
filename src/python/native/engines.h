// A model with the pair style's keywords, and its engine for each precision.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "ani/setup/loading.h"
#include "native/batch.h"

namespace ani::python {

// Failures throw ani::Error. Threads that share one take turns.
class Engines {
 public:
  // With 0 threads it has as many as OpenMP offers.
  Engines(const std::filesystem::path& model, const Words& keywords, int threads);

  const Model& model() const { return *loaded_.model; }
  const std::string& description() const { return description_; }
  bool on_gpu() const { return on_gpu_; }
  // Whether an atom's energy depends only on the atoms within the cutoff.
  bool is_local() const { return !model().dispersion; }
  std::filesystem::path path() const { return path_; }
  std::string title() const;      // the model's name and checksum
  std::string precision() const;  // auto, single or double
  bool allows(const std::string& use) const;

  // In eV, for one member or else their mean. A structure that fails spoils no other.
  std::vector<Outcome> compute(const std::vector<const Structure*>& structures, const std::string& precision,
                               bool forces, bool virial, std::optional<int> member);

  // [structure][atom], in e, for structures that compute() has found sound.
  std::vector<std::vector<double>> charges(const std::vector<const Structure*>& structures,
                                           const std::string& precision);

 private:
  EngineChoice make(const Potential& potential, Precision precision) const;
  Engine& engine(Precision precision);

  Options options_;
  std::string path_;
  LoadedModel loaded_;
  int threads_;
  std::string description_;
  bool on_gpu_ = false;

  std::mutex mutex_;  // of what follows
  std::map<Precision, EngineChoice> engines_, charge_engines_;
  Batch batch_;
};

}  // namespace ani::python
