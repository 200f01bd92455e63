#ifdef PAIR_CLASS
// clang-format off
PairStyle(ani,PairANI);
// clang-format on
#else

#ifndef LMP_PAIR_ANI_H
#define LMP_PAIR_ANI_H

#include "pair_ani_base.h"

namespace LAMMPS_NS {

// pair_style ani: an ensemble of ANI networks on the native engines.
class PairANI : public PairANIBase {
 public:
  explicit PairANI(LAMMPS* lmp, std::string style_name = "ani");

  void init_style() override;
  void* extract(const char* name, int& dimensions) override;
  void* extract_peratom(const char* name, int& columns) override;

 protected:
  ani::glue::CommonOptions read_options(const ani::glue::Words& words) override;
  std::string find_model(const std::string& name) const override;
  ani::glue::ModelFacts load_model(const std::string& path) override;
  ani::EngineChoice create_engine(const ani::EngineOptions& options) override;
  std::unique_ptr<ani::Engine> create_reference_engine() override;
  void report_model() override;
  void add_extras(const ani::Request& request, const ani::Results& totals) override;

  const ani::glue::AniOptions& ani_options() const { return options_; }
  const ani::Potential& potential() const { return *potential_; }  // with the active members only

 private:
  // An output of fix pair.
  struct SpreadField {
    int wanted = 0;  // the fix sets and clears it
    ani::glue::Spread spread;
    std::optional<double*> values;  // if the last evaluation gave them
  };

  void report_legacy_line();
  void compute_spreads(double scale);

  ani::glue::AniOptions options_;
  ani::glue::Words keywords_;
  std::optional<ani::Potential> potential_;
  std::vector<double> member_energies_;  // behind pvector
  SpreadField energy_std_, force_std_;
};

}  // namespace LAMMPS_NS

#endif
#endif
