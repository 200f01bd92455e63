// Atoms in and results out: it shows an engine LAMMPS's atoms and neighbor list, and adds what comes back to
// LAMMPS's arrays. A style whose atoms, list or results lie elsewhere replaces the virtual functions.
#pragma once

#include <cstdint>
#include <map>
#include <variant>
#include <vector>

#include "ani/engine.h"
#include "ani/host_list.h"
#include "exchange/atom_rows.h"
#include "host/bonded_neighbors.h"
#include "host/reporter.h"
#include "model/element_map.h"
#include "model/model_source.h"

namespace LAMMPS_NS {
class Fix;
class NeighList;
class NeighRequest;
class Pair;
}  // namespace LAMMPS_NS

namespace ani::glue {

// Where a style keeps its per-atom energies and virials.
struct AtomTargets {
  double* energies;
  double** virials;
  double** centroid_virials;
};

// A model, and the elements that it takes the atom types for.
struct MappedModel {
  const ModelSource* source;
  const ElementMap* map;
};

class Exchange : private GhostExchange {
 public:
  // The style that LAMMPS calls back, and that passes those calls on: the list, and communication.
  using Owner = std::variant<LAMMPS_NS::Pair*, LAMMPS_NS::Fix*>;
  static constexpr int widest_row = 9;

  Exchange(LAMMPS* lmp, Owner owner, const Reporter& reporter, const ModelSource& model,
           const ElementMap& map)
      : lmp_(lmp), owner_(owner), reporter_(reporter), model_{&model, &map} {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() override = default;

  // In

  // Asks LAMMPS for a list, unless a search of our own finds the same: that is faster, and threads share it.
  virtual void request_list();
  bool searches_itself() const { return searches_itself_; }
  void use_list(LAMMPS_NS::NeighList* list);
  // The list will reach `cutoff`. Each of the others that is well short of it gets a list of its own.
  void plan_lists(double cutoff, const std::vector<double>& others);
  // Call it before each evaluation. Returns whether the list is new.
  bool notice_rebuild();
  // Makes the host's atom arrays current. No ordinary step calls it.
  virtual void sync_host() {}
  virtual Neighborhood host_neighborhood();

  // Out. Every rank must call these.

  // Evaluates, adds all per-atom results to LAMMPS's arrays, and returns the totals.
  virtual Results add_results(Engine& engine, const Request& request, const AtomTargets& targets);
  // For a Monte Carlo trial, which reads only the totals.
  Results trial_results(Engine& engine, Request request);
  // Evaluates and adds nothing. The arrays are on the host, and owned atoms' rows hold their ghosts' shares.
  Results whole_results(Engine& engine, const Request& request);

  // The same for a second model on the same atoms.
  Results add_results_of(const MappedModel& other, Engine& engine, const Request& request);
  Results whole_results_of(const MappedModel& other, Engine& engine, const Request& request);

  int pack_forward(int count, const int* atoms, double* buffer) const;
  void unpack_forward(int count, int first, const double* buffer);
  virtual int pack_reverse(int count, int first, double* buffer);
  virtual void unpack_reverse(int count, const int* atoms, const double* buffer);

  std::size_t memory_bytes() const;

 protected:
  LAMMPS_NS::NeighRequest* request_from_lammps();

  // Fills results whose arrays are on the host.
  virtual void evaluate(Engine& engine, const Request& request, Results& results);
  virtual void add_forces(int atom_count);
  // Adds each ghost's row to its owner's.
  virtual void sum_ghosts(AtomRows& rows);

  void fill_ghosts(double* values) override;
  // While the atoms are where their list was built.
  virtual void trim_list(double cutoff, double skin);

  const ModelSource& model() const { return *model_.source; }
  // All but the arrays: counts, the type map, the list's mask and its count of rebuilds.
  Neighborhood empty_neighborhood();
  // Stops the run if the engine throws.
  void run(Engine& engine, const Neighborhood& atoms, const Request& request, Results& results) const;

  LAMMPS* lmp_;
  Owner owner_;
  const Reporter& reporter_;
  LAMMPS_NS::NeighList* list_ = nullptr;
  AtomRows forces_{3};

 private:
  Results evaluate_into_rows(Engine& engine, const Request& request);

  MappedModel model_;
  bool searches_itself_ = false;
  double cutoff_ = 0;
  HostList own_list_;
  std::map<double, HostList> short_lists_;  // by cutoff
  BondedNeighbors bonded_neighbors_;
  AtomRows energies_{1}, virials_{6}, centroid_virials_{widest_row};
  AtomRows* rows_in_transit_ = nullptr;
  double* values_in_transit_ = nullptr;
  std::int64_t list_rebuilds_ = 0, builds_seen_ = -1;
};

}  // namespace ani::glue
