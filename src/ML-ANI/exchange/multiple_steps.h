// `mts N`: the force is F_fast + N (F_full - F_fast) on every Nth step, and F_fast on the others. Under
// velocity Verlet that is r-RESPA's impulse form. Energies and per-atom virials are always the full model's.
// Every rank must make each call, but for those that only read.
#pragma once

#include <optional>
#include <string>

#include "exchange/correction_size.h"
#include "exchange/exchange.h"
#include "exchange/held_virial.h"
#include "model/chosen_model.h"
#include "model/fast_model.h"

namespace ani::glue {

class MultipleSteps {
 public:
  MultipleSteps(LAMMPS* lmp, const Reporter& reporter, const ChosenModel& chosen, const ModelSource& full,
                Engines& engines)
      : lmp_(lmp),
        reporter_(reporter),
        chosen_(chosen),
        full_(full),
        engines_(engines),
        held_(lmp),
        size_(lmp) {}

  // Once the full model is loaded. Throws ani::Error.
  void require_fast_model();
  // Of a fast model of its own, or else 0.
  double fast_cutoff() const;

  // From the style's init_style(), and from its setup(), which rerun does not call.
  void begin_run();
  void mark_set_up() { was_set_up_ = true; }

  // Before each evaluation but a trial move's: whether it is for add_results(), and not for the full model.
  bool takes_step();
  Results add_results(Exchange& exchange, const Request& step, bool wants_energy, const AtomTargets& targets);
  void end_run(Exchange& exchange);

  std::size_t memory_bytes() { return fast_ ? fast_->engines().memory_bytes() : 0; }
  void save(RestartRecord& record) const;
  void restore(const RestartRecord& record);

 private:
  int interval() const { return chosen_.split().interval; }
  MappedModel fast_model() const;
  Engine& fast_engine();
  Request for_fast_model(Request request) const;

  Results add_fast(Exchange& exchange, const Request& request);
  Results add_with_fast_model(Exchange& exchange, const Request& request);
  Results add_with_first_member(Exchange& exchange, const Request& request);
  void sample_correction(Exchange& exchange);

  LAMMPS* lmp_;
  const Reporter& reporter_;
  const ChosenModel& chosen_;
  const ModelSource& full_;
  Engines& engines_;

  std::optional<FastModel> fast_;
  std::string fast_path_;  // where it was last found
  int full_version_ = -1;  // that it was loaded for

  HeldVirial held_;
  CorrectionSize size_;
  bool was_set_up_ = false, owes_last_sample_ = false;
  std::int64_t last_step_ = -1;
};

}  // namespace ani::glue
