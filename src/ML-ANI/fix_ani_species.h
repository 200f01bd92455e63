#ifdef FIX_CLASS
// clang-format off
FixStyle(ani/species,FixANISpecies);
// clang-format on
#else

#ifndef LMP_FIX_ANI_SPECIES_H
#define LMP_FIX_ANI_SPECIES_H

#include <array>
#include <memory>
#include <vector>

#include "fix.h"
#include "host/reporter.h"
#include "species/bond_window.h"
#include "species/report.h"

namespace LAMMPS_NS {

// Finds the molecules during a run, and writes their species and reactions.
class FixANISpecies : public Fix {
 public:
  FixANISpecies(LAMMPS* lmp, int count, char** arguments);
  ~FixANISpecies() override;

  int setmask() override { return FixConst::END_OF_STEP; }
  void setup(int) override;
  void min_setup(int) override;
  void end_of_step() override;
  double compute_vector(int index) override { return static_cast<double>(totals_[index]); }
  double memory_usage() override;

  void grow_arrays(int atoms) override;
  void set_arrays(int atom) override;
  void copy_arrays(int from, int to, int) override;
  int pack_exchange(int atom, double* values) override;
  int unpack_exchange(int atom, double* values) override;

  void write_restart(FILE* file) override;
  void restart(char* state) override;
  int size_restart(int atom) override;
  int maxsize_restart() override;
  int pack_restart(int atom, double* values) override;
  void unpack_restart(int atom, int earlier_fixes) override;

 private:
  enum class Use { preview, record };

  void choose_rules();
  void prepare();
  void sample();
  void close_window(Use use);

  ani::glue::Reporter reporter_;
  ani::species::Settings settings_;
  ani::species::BondRules rules_;
  ani::species::BondWindow window_;
  std::unique_ptr<ani::species::Report> report_;
  std::string logged_rules_;

  std::vector<double> molecule_ids_;      // [atom]
  std::array<std::int64_t, 2> totals_{};  // of molecules and of species
  bigint last_sample_ = -1;               // its step
  bool started_ = false, has_recorded_ = false;
};

}  // namespace LAMMPS_NS

#endif
#endif
