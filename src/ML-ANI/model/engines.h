// A model's engines, one for each precision. It resolves `precision auto` and `reference auto`, and makes an
// engine when it is first needed. Every rank must make each call but memory_bytes().
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "model/model_source.h"

namespace ani::glue {

class Engines {
 public:
  Engines(LAMMPS* lmp, const Reporter& reporter, ModelSource& model)
      : lmp_(lmp), reporter_(reporter), model_(model) {}

  // From a style's init(), when a run is coming, and from its setup(), which phonon commands do not call.
  void begin_run();
  void mark_set_up() { was_set_up_ = true; }

  // Communicates only when it makes the engine.
  Engine& current() { return in(precision()); }
  Engine& in(Precision precision);
  // Likewise, for a model that has charges.
  Engine& for_charges();

  // For ani/check, after in(): whether this rank's single-precision engine has paths, and a new one that
  // keeps to one of them. These do not communicate. The second throws cuda::PathUnsuited or ani::Error.
  bool has_paths() const { return has_paths_; }
  std::unique_ptr<Engine> make_on(cuda::Path path) const;

  Precision precision() const;
  EnergyReference reference() const;
  // Whether `reference auto` has gone over to isolated atoms, as it then stays until forget_reference().
  bool has_changed_reference() const { return changed_reference_; }
  void forget_reference() { changed_reference_ = gave_atom_energies_ = false; }
  void note_atom_energies() { gave_atom_energies_ = true; }

  std::size_t memory_bytes() const;

 private:
  void choose_reference();
  std::unique_ptr<Engine>& slot(Precision precision, bool for_charges);
  EngineOptions options_for(Precision precision, std::optional<cuda::Path> path) const;
  void report(const EngineChoice& made, const EngineOptions& options) const;

  LAMMPS* lmp_;
  const Reporter& reporter_;
  ModelSource& model_;

  std::array<std::unique_ptr<Engine>, 4> engines_;  // [precision], and the same for charges
  std::array<int, 2> version_and_threads_{};        // that they were made for
  int rank_on_node_ = 0;
  bool has_paths_ = false;
  bool was_set_up_ = false, takes_differences_ = false, changed_reference_ = false,
       gave_atom_energies_ = false;
};

}  // namespace ani::glue
