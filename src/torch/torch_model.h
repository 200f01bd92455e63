#pragma once

#include "ani/torch/edge_model.h"
#include "model/model_source.h"

namespace ani::glue {

// A TorchScript edge model. Every rank keeps its file's bytes, from which each engine loads a module.
class TorchModel : public ModelSource {
 public:
  using ModelSource::ModelSource;

  EngineChoice make_engine(const EngineOptions& options, EnergyReference reference) override;
  std::unique_ptr<Engine> make_reference_engine(EnergyReference reference) override;
  std::size_t memory_bytes() const override { return archive_.size(); }

 private:
  Options read_options(const Words& words, const Keywords& further, const std::string& advice) override;
  std::string find(const std::string& name) const override;
  ModelFacts read(const std::string& path) override;

  Words operator_libraries_;
  std::string archive_;
  EdgeModelTraits traits_;
};

}  // namespace ani::glue
