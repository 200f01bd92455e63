// What every ML-ANI pair style shares: it chooses a model, drives an engine and adds the results to LAMMPS.
// pair_ani_base.cpp has the commands, pair_ani_setup.cpp the set-up, and pair_ani_step.cpp the timestep.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ani/engine.h"
#include "ani_atom_rows.h"
#include "ani_element_map.h"
#include "ani_options.h"
#include "ani_restart.h"
#include "pair.h"

namespace ani::glue {

// What the shared code must know of a model of any kind.
struct ModelFacts {
  std::string name;
  std::string checksum;
  std::string citation;  // BibTeX, or empty
  std::string details;   // for the log
  Words elements;
  double cutoff = 0;
  int hops = 1;
  int member_count = 1;  // the active ones
};

// What ani/check examines.
struct CheckSubject {
  const ModelFacts& model;
  const ElementMap& map;
  Precision precision;
  Engine& active;
  std::unique_ptr<Engine> reference;
};

}  // namespace ani::glue

namespace LAMMPS_NS {

class PairANIBase : public Pair {
 public:
  ~PairANIBase() override;

  void settings(int count, char** arguments) override;
  void coeff(int count, char** arguments) override;
  void init_style() override;
  double init_one(int, int) override;
  void setup() override;
  void compute(int eflag, int vflag) override;

  void write_restart(FILE* file) override;
  void read_restart(FILE* file) override;
  void write_restart_settings(FILE* file) override;
  void read_restart_settings(FILE* file) override;

  int pack_reverse_comm(int count, int first, double* buffer) override;
  void unpack_reverse_comm(int count, int* atoms, double* buffer) override;
  void* extract(const char* name, int& dimensions) override;
  void add_tally_callback(class Compute*) override;
  double memory_usage() override;

  // Every rank must call this. It is virtual so that another plugin's style answers with its own code.
  virtual ani::glue::CheckSubject check_subject();

 protected:
  PairANIBase(LAMMPS* lmp, std::string style_name);

  // A kind of model supplies these. They report failure by throwing ani::Error.

  // Replaces all options, or none if it throws.
  virtual ani::glue::CommonOptions read_options(const ani::glue::Words& words) = 0;
  // Called on the first rank only.
  virtual std::string find_model(const std::string& name) const = 0;
  // Called on every rank, and must throw on all or none: see ani_ranks.h.
  virtual ani::glue::ModelFacts load_model(const std::string& path) = 0;
  // Called on every rank, with no communication. Engines are kept until the options or the model change.
  virtual ani::EngineChoice create_engine(const ani::EngineOptions& options) = 0;
  virtual std::unique_ptr<ani::Engine> create_reference_engine() = 0;

  // A style whose atoms, list or results lie elsewhere replaces some of these.

  virtual void request_list();
  // Makes the host's atom arrays current. No ordinary step calls it.
  virtual void sync_host() {}
  virtual ani::Neighborhood host_neighborhood();
  // Fills results whose arrays are on the host, through run_engine().
  virtual void evaluate(const ani::Request& request, ani::Results& results);
  // Evaluates, adds all per-atom results to LAMMPS's arrays, and returns the totals.
  virtual ani::Results add_atom_results(const ani::Request& request);
  virtual void add_forces(const ani::glue::AtomRows& rows, int atom_count);
  // Adds each ghost's row to its owner's.
  virtual void sum_ghosts(ani::glue::AtomRows& rows);

  // Further additions.

  virtual void report_model();
  // Runs after each step's own evaluation.
  virtual void add_extras(const ani::Request&, const ani::Results&) {}

  // All but the arrays: counts, the type map, the list's mask and its count of rebuilds.
  ani::Neighborhood empty_neighborhood() const;
  // Stops the run if the engine fails or finds a bad atom.
  void run_engine(const ani::Neighborhood& atoms, const ani::Request& request, ani::Results& results);
  // The engine for the present precision. Every rank must make the first call.
  ani::Engine& engine() { return engine_in(precision()); }

  // Every rank must call these. An action that throws ani::Error must do so on all ranks.
  void stop_on_error(const std::function<void()>& action);
  void warn_once(const std::string& topic, const std::function<std::string()>& find_message);
  void log(const std::string& text) const;

  const ani::glue::ModelFacts& model_facts() const { return facts_; }
  const ani::glue::ModelChoice& model_choice() const { return *choice_; }
  const ani::glue::ElementMap& element_map() const { return map_; }
  std::string pair_coeff_start(const std::string& model_name);

  ani::glue::AtomRows forces_{3}, atom_energies_{1};
  bool wants_member_energies_ = false;

 private:
  void apply_settings(const ani::glue::Words& words);
  void apply_record(FILE* file, bool is_substyle);
  void choose_model(const std::string& name, const ani::glue::Words& symbols);
  void require_model();
  std::string try_model();
  void load_chosen_model(const ani::glue::ModelChoice& choice);
  std::string load_named_model(const std::string& name);
  void unload_model();
  void announce_model();
  void set_type_pairs();
  std::string message(const std::string& text) const { return "Pair style " + style_name_ + ": " + text; }

  ani::Engine& engine_in(ani::Precision precision);
  void report_engine(const ani::EngineChoice& made, const ani::EngineOptions& options);
  void check_input();
  ani::Precision precision() const;
  double kcal_in_units() const;

  void begin_step();
  void check_atoms();
  ani::Request step_request() const;
  void check_status(const ani::Status& status);
  void report_step();

  std::string style_name_;
  ani::glue::Words settings_;
  ani::glue::CommonOptions common_;
  double scale_ = 1;  // fix adapt sets it

  std::optional<ani::glue::ModelChoice> choice_;
  bool model_loaded_ = false;  // and so facts_ and map_ describe choice_
  bool model_announced_ = false;
  ani::glue::ModelFacts facts_;
  ani::glue::ElementMap map_;

  std::array<std::unique_ptr<ani::Engine>, 2> engines_;  // [precision]
  int engine_threads_ = 0;
  bool was_set_up_ = false, input_checked_ = false;  // since init_style()

  ani::glue::AtomRows atom_virials_{6}, centroid_virials_{9};
  ani::glue::AtomRows* rows_in_transit_ = nullptr;

  std::int64_t list_rebuilds_ = 0;
  bigint builds_seen_ = -1;
  std::array<bigint, 2> checked_atoms_and_bonds_{};
  bool is_trial_ = false;  // of a Monte Carlo move
  std::set<std::string> warned_;
  std::string collapse_;  // the first that this rank saw
};

}  // namespace LAMMPS_NS
