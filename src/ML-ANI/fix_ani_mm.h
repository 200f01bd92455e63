#ifdef FIX_CLASS
// clang-format off
FixStyle(ani/mm,FixANIMM);
// clang-format on
#else

#ifndef LMP_FIX_ANI_MM_H
#define LMP_FIX_ANI_MM_H

#include <memory>
#include <optional>
#include <string>

#include "fix.h"
#include "model/energy_tolerance.h"
#include "model/native_model.h"
#include "region/coupling.h"
#include "region/embedding.h"

namespace LAMMPS_NS {

// fix ani/mm: an ANI region in a classical system. LAMMPS computes the whole force field as ever, and this
// adds the model's forces less those of the terms that it replaces.
class FixANIMM : public Fix, public ani::glue::ModelUser {
 public:
  FixANIMM(LAMMPS* lmp, int count, char** arguments);
  ~FixANIMM() override;

  int setmask() override;
  void init() override;

  // Earlier, the forces would enter the pair style's virial. Later, they could come after fix shake.
  void pre_reverse(int eflag, int vflag) override;
  void setup_pre_reverse(int eflag, int vflag) override;
  void min_pre_reverse(int eflag, int vflag) override { pre_reverse(eflag, vflag); }

  double compute_scalar() override;
  double compute_vector(int index) override;
  double memory_usage() override;
  ani::glue::ModelParts model_parts() override;
  double self_energy() override;

 private:
  void prepare();
  void check_input();
  void refuse_unless(ani::Allowance use, const std::string& fault) const;

  void follow_changes();
  ani::Request request() const;
  ani::region::Tally& evaluate(bool per_atom);
  void add_results(ani::region::Tally& tally);
  void update_spreads();

  ani::glue::Reporter reporter_;
  std::unique_ptr<ani::glue::NativeModel> model_;
  ani::glue::Engines engines_;
  std::optional<ani::Words> given_elements_;
  ani::region::Coupling coupling_;
  ani::glue::StatusCheck status_check_;
  ani::glue::EnergyTolerance tolerance_;

  std::unique_ptr<ani::region::Embedding> embedding_;  // made anew for each run
  ani::glue::ElementMap map_;                          // of the types in the region
  std::string logged_;
  bool restart_had_masses_;  // by init(), LAMMPS has dropped them
  double timestep_seen_ = 0;
  bigint atoms_seen_ = 0;
  bool coefficients_vary_ = false, energy_is_probed_ = false;  // by fix adapt, and by fix numdiff

  double lambda_ = 0, model_energy_ = 0, removed_energy_ = 0;  // of the last evaluation
  int spread_interval_ = 0, spread_rows_ = 0;
};

}  // namespace LAMMPS_NS

#endif
#endif
