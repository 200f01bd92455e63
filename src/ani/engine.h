// The boundary between a caller with atoms and an engine that evaluates a model on them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ani/neighborhood.h"

namespace ani {

enum class Precision { float32, float64 };

struct Request {
  bool forces = true;
  bool virial = false;
  bool atom_energies = false;
  bool atom_virials = false;
  bool centroid_virials = false;
  bool member_energies = false;

  int first_member = 0;
  int member_count = 1;

  double scale = 1;  // multiplies every result, which is otherwise in kcal/mol and angstrom

  // [requested member], of either sign; empty for the mean. A result is the weighted sum of what each member
  // would give alone, with its offsets and the terms that all members share. So those terms, such as the
  // repulsion, count total_weight() times. Only Results::member_energies is not weighted.
  std::vector<double> member_weights;

  // How many times the dispersion counts, if not total_weight() times. A zero here skips it, along with its
  // exchange, and leaves it out of the members' energies too.
  std::optional<double> dispersion_weight;

  // Members' results will be subtracted, so an engine should not trade the last bits of fp32 for speed.
  bool is_for_spread = false;

  double weight(int requested_member) const;
  double total_weight() const;
  bool wants_dispersion() const { return dispersion_weight != 0.0; }
  double weight_of_dispersion() const { return dispersion_weight.value_or(total_weight()); }
  bool needs_gradients() const { return forces || virial || atom_virials || centroid_virials; }
};

// Atoms nearer than this, in angstrom, have left anything that a model was trained on.
inline constexpr double collapse_distance = 0.4;

// The most neighbours that a centre may have within the angular cutoff, since the work grows with their
// square. Diamond has 34 within 3.5 angstrom, and reaches this many only at 8.8.
inline constexpr int most_angular_neighbors = 512;

struct Status {
  // The lowest centre that has a position that is not finite, or lists an atom that has one; or whose energy
  // or edge gradients are not finite, or too large to sum (see tally.h).
  std::optional<int> bad_atom;
  // The lowest centre with more than most_angular_neighbors. Engines spend no work on such centres.
  std::optional<int> crowded_atom;
  // The lowest centre with a neighbour within collapse_distance, and the lowest such neighbour.
  std::optional<std::array<int, 2>> collapsed_pair;

  // If not, no other result means anything.
  bool trusted() const { return !bad_atom && !crowded_atom; }

  void mark_bad(int centre);
  void mark_crowded(int centre);
  void mark_collapsed(int centre, int neighbor);
  void merge(const Status& other);
};

// The caller supplies the arrays that the request names. The engine overwrites all their rows, ghosts
// included; adding a ghost's share to its owner is the caller's job. Totals are on the host, and the energy
// is always computed.
struct Results {
  Strided<double> forces;            // [atom][3]
  double* atom_energies = nullptr;   // [atom]
  Strided<double> atom_virials;      // [atom][xx yy zz xy xz yz]
  Strided<double> centroid_virials;  // [atom][xx yy zz xy xz yz yx zx zy]

  double energy = 0;
  std::array<double, 6> virial{};       // xx yy zz xy xz yz
  std::vector<double> member_energies;  // [requested member]
  Status status;
};

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Throws ani::Error for a request that it cannot meet.
  virtual void compute(const Neighborhood& neighborhood, const Request& request, Results& results) = 0;

  // For the log: the engine's name, then its instruction set or GPU.
  virtual std::string description() const = 0;

  // The host memory that it keeps between calls, apart from the Model, which engines share. It grows with
  // the systems and elements that it meets.
  virtual std::size_t memory_bytes() const { return 0; }
};

// For engines.
void clear_totals(const Request& request, Results& results);
void require_host_memory(const Neighborhood& neighborhood);
void require_members(const Request& request, int available);
void require_ghost_owners(const Neighborhood& neighborhood);
// Gives each ghost its owner's value, by the neighborhood's exchange or its owners. `values` is on the host.
void fill_ghosts(const Neighborhood& neighborhood, double* values);

}  // namespace ani
