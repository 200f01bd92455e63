#pragma once

#include "ani/torch/edge_model.h"
#include "pair_ani_base.h"

namespace LAMMPS_NS {

// pair_style ani/torch: a TorchScript edge model.
class PairANITorch : public PairANIBase {
 public:
  explicit PairANITorch(LAMMPS* lmp);
  ~PairANITorch() override;

  double init_one(int i, int j) override;
  int pack_forward_comm(int count, int* atoms, double* buffer, int, int*) override;
  void unpack_forward_comm(int count, int first, double* buffer) override;

 protected:
  ani::glue::CommonOptions read_options(const ani::glue::Words& words) override;
  std::string find_model(const std::string& name) const override;
  ani::glue::ModelFacts load_model(const std::string& path) override;
  ani::EngineChoice create_engine(const ani::EngineOptions& options) override;
  std::unique_ptr<ani::Engine> create_reference_engine() override;
  void request_list() override;
  void evaluate(const ani::Request& request, ani::Results& results) override;

 private:
  std::unique_ptr<ani::Engine> open_model(const ani::EngineOptions& options);
  bool needs_ghost_edges() const;
  void widen_ghost_shell();

  ani::glue::CommonOptions options_;
  ani::glue::Words operator_libraries_;
  std::string path_, archive_;
  ani::EdgeModelTraits traits_;
  std::vector<int> owners_;  // [atom], on one rank
};

}  // namespace LAMMPS_NS
