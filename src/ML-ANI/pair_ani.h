#ifdef PAIR_CLASS
// clang-format off
PairStyle(ani,PairANI);
// clang-format on
#else

#ifndef LMP_PAIR_ANI_H
#define LMP_PAIR_ANI_H

#include <memory>
#include <string>

#include "checks/run_checks.h"
#include "exchange/charges.h"
#include "exchange/exchange.h"
#include "exchange/multiple_steps.h"
#include "exchange/pair_fixes.h"
#include "exchange/uncertainty.h"
#include "model/chosen_model.h"
#include "model/energy_tolerance.h"
#include "model/insertions.h"
#include "model/model_user.h"
#include "model/native_model.h"
#include "pair.h"

namespace LAMMPS_NS {

// pair_style ani: an ensemble of ANI networks on the native engines.
// ani/kk and ani/torch are the same style with another kind of model and another exchange.
class PairANI : public Pair, public ani::glue::ModelUser {
 public:
  explicit PairANI(LAMMPS* lmp) : PairANI(lmp, "ani", std::make_unique<ani::glue::NativeModel>(lmp)) {}
  ~PairANI() override;

  void settings(int count, char** arguments) override;
  void coeff(int count, char** arguments) override;

  void init_style() override;
  void init_list(int id, NeighList* list) override;
  double init_one(int, int) override;
  void setup() override;

  void compute(int eflag, int vflag) override;
  void finish() override;
  int pack_forward_comm(int count, int* atoms, double* buffer, int, int*) override;
  void unpack_forward_comm(int count, int first, double* buffer) override;
  int pack_reverse_comm(int count, int first, double* buffer) override;
  void unpack_reverse_comm(int count, int* atoms, double* buffer) override;

  void* extract(const char* name, int& dimensions) override;
  void* extract_peratom(const char* name, int& columns) override;
  void add_tally_callback(class Compute*) override;
  double memory_usage() override;
  ani::glue::ModelParts model_parts() override;
  double self_energy() override;

  void write_restart(FILE* file) override;
  void read_restart(FILE* file) override;
  void write_restart_settings(FILE* file) override;
  void read_restart_settings(FILE* file) override;

 protected:
  PairANI(LAMMPS* lmp, const std::string& name, std::unique_ptr<ani::glue::ModelSource> source);

  template <class OtherExchange>
  OtherExchange& use_exchange() {
    auto* other = new OtherExchange(lmp, this, reporter_, *source_, chosen_.map());
    exchange_.reset(other);
    return *other;
  }

 private:
  void require_model();
  void model_is_ready();
  void set_type_pairs();
  void restore(FILE* file, bool is_substyle);
  double list_cutoff() const;
  void start_run();
  ani::Request step_request(bool is_trial) const;
  ani::Results add_results(const ani::Request& request, bool is_trial);
  void serve_readers(const ani::Request& request, bool is_trial);

  std::string name_;
  double scale_ = 1;  // fix adapt sets it
  bool run_has_started_ = false;

  ani::glue::Reporter reporter_;
  std::unique_ptr<ani::glue::ModelSource> source_;
  ani::glue::ChosenModel chosen_;
  ani::glue::Engines engines_;
  std::unique_ptr<ani::glue::Exchange> exchange_;
  ani::glue::MultipleSteps multiple_steps_;
  ani::glue::PairFixes pair_fixes_;
  ani::glue::Uncertainty uncertainty_;
  ani::glue::Charges charges_;
  ani::glue::RunChecks checks_;
  ani::glue::EnergyTolerance energy_tolerance_;
  ani::glue::Insertions insertions_;
};

}  // namespace LAMMPS_NS

#endif
#endif
