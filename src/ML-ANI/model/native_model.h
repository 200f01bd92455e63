#pragma once

#include <memory>

#include "ani/potential.h"
#include "model/model_source.h"

namespace ani::glue {

// A native or NeuroChem model, on the native engines. Only the first rank reads its file.
class NativeModel : public ModelSource {
 public:
  using ModelSource::ModelSource;

  EngineChoice make_engine(const EngineOptions& options, EnergyReference reference) override;
  std::unique_ptr<Engine> make_reference_engine(EnergyReference reference) override;
  std::size_t memory_bytes() const override;
  bool is_native() const override { return true; }
  std::unique_ptr<ModelSource> make_another() const override { return std::make_unique<NativeModel>(lmp()); }
  const ChargeTerm* charges() const override;
  EngineChoice make_charge_engine(const EngineOptions& options) override;

 protected:
  virtual EngineChoice engine_for(const Potential& potential, const EngineOptions& options) const;

 private:
  Options read_options(const Words& words, const Keywords& further, const std::string& advice) override;
  std::string find(const std::string& name) const override;
  ModelFacts read(const std::string& path) override;

  std::shared_ptr<const Model> model_;  // with the active members only
};

// In a KOKKOS run, the kind that has the portable engine too. Its engines all take atoms on the host.
std::unique_ptr<NativeModel> make_native_model(LAMMPS* lmp);

}  // namespace ani::glue
