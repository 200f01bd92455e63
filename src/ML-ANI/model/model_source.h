// A model of any kind, with the options that it runs under. It finds and loads the model on every rank, and
// makes its engines. Failures throw ani::Error, on all ranks where all must call.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "ani/setup/options.h"
#include "host/reporter.h"

namespace ani::glue {

struct ModelFacts {
  std::string name;
  std::string checksum;
  std::string citation;  // BibTeX, or empty
  std::string details;   // for the log
  Words elements;
  double cutoff = 0;
  double network_cutoff = 0;     // shorter, if the model has a dispersion
  int hops = 1;                  // an atom's energy depends on the atoms within this many edges
  int member_count = 1;          // the active ones
  double dispersion_cutoff = 0;  // if it has one
};

class ModelSource {
 public:
  explicit ModelSource(LAMMPS* lmp) : lmp_(lmp) {}
  ModelSource(const ModelSource&) = delete;
  ModelSource& operator=(const ModelSource&) = delete;
  virtual ~ModelSource() = default;

  // Replaces all options, or none if it throws. The model must then be loaded again.
  void configure(const Words& words, const Keywords& further = {}, const std::string& advice = "");
  void configure(const Options& options);
  // Every rank must call these two.
  void load(const std::string& name);
  // Logs the model and cites its paper. `command` is as "pair ani", and `atoms` says what the model acts on.
  void announce(const Reporter& reporter, const std::string& command, const std::string& atoms) const;

  const Options& options() const { return options_; }
  const ModelFacts& facts() const { return facts_; }
  const std::string& path() const { return path_; }  // absolute
  int version() const { return version_; }           // changes with the options and the model

  // These two make no collective call.
  virtual EngineChoice make_engine(const EngineOptions& options, EnergyReference reference) = 0;
  virtual std::unique_ptr<Engine> make_reference_engine(EnergyReference reference) = 0;

  virtual std::size_t memory_bytes() const = 0;
  virtual bool is_native() const { return false; }

  // Only a native model has the rest. One of the same kind, with nothing loaded:
  virtual std::unique_ptr<ModelSource> make_another() const { return nullptr; }
  // Its charges, or null; and an engine whose atom energies are the raw ones.
  virtual const ChargeTerm* charges() const { return nullptr; }
  virtual EngineChoice make_charge_engine(const EngineOptions& /*options*/) { return {}; }

 protected:
  LAMMPS* lmp() const { return lmp_; }

 private:
  virtual Options read_options(const Words& words, const Keywords& further, const std::string& advice) = 0;
  // Called on the first rank only.
  virtual std::string find(const std::string& name) const = 0;
  virtual ModelFacts read(const std::string& path) = 0;

  LAMMPS* lmp_;
  Options options_;
  ModelFacts facts_;
  std::string path_;
  int version_ = 0;
};

}  // namespace ani::glue
