#include "ani/cuda/path_chooser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <sstream>
#include <utility>
#include <vector>

#include "ani/cuda/gate.h"
#include "ani/cuda/path_cache.h"

namespace ani::cuda {
namespace {

constexpr double clear_gain = 1.1;  // less would be lost in the noise of a short timing

// Systems that take the same path: each class has four times the centres of the last.
struct SizeClass {
  static constexpr int smallest = 64, largest = 65536;

  SizeClass(int centres, int members) : members(members) {
    for (int limit = smallest; limit <= std::min(centres, largest); limit *= 4) from = limit;
  }

  bool suits(Path path) const { return path == Path::graph ? from < 4096 : from >= 256; }

  std::string name() const {
    const std::string last =
        from == largest ? " or more" : " to " + std::to_string(std::max(smallest, 4 * from) - 1);
    return std::to_string(from) + last + " atoms on a rank and " + std::to_string(members) +
           (members == 1 ? " member" : " members");
  }

  bool operator<(const SizeClass& other) const {
    return std::pair(from, members) < std::pair(other.from, other.members);
  }

  int from = 0, members;
};

// All of a model that its speed depends on.
std::string shape_of(const Model& model) {
  std::ostringstream shape;
  shape << model.layout().size() << ' ' << model.cutoff() << ' ' << static_cast<int>(model.activation);
  for (const Network& network : model.members.front()) {
    for (const Layer& layer : network) shape << ' ' << layer.outputs;
  }
  return shape.str();
}

// One call of Engine::compute.
struct Call {
  const Neighborhood& atoms;
  const Request& request;
  Results& results;
};

// The caller's exchange may be collective, and only this rank knows how often it will repeat a call.
class ExchangeOnce : public GhostExchange {
 public:
  explicit ExchangeOnce(const Neighborhood& atoms) : atoms_(atoms) {}

  void fill_ghosts(double* values) override {
    if (ghosts_) {
      std::copy(ghosts_->begin(), ghosts_->end(), values + atoms_.owned_count);
    } else {
      atoms_.exchange->fill_ghosts(values);
      ghosts_.emplace(values + atoms_.owned_count, values + atoms_.atom_count);
    }
  }

 private:
  const Neighborhood& atoms_;
  std::optional<std::vector<double>> ghosts_;
};

struct Race {
  Path winner = Path::plain;
  std::string times;
  bool is_complete = true;  // a failure may not recur, so what is chosen after one is not remembered
};

class PathChooser : public Engine {
 public:
  PathChooser(std::unique_ptr<Paths> paths, const Potential& potential, const Options& options)
      : paths_(std::move(paths)),
        plain_(paths_->on(Path::plain)),
        potential_(potential),
        options_(options),
        topic_(paths_->card().kind() + ", " + shape_of(potential.model()) + ", ") {
    if (options.path) insist_on(*options.path);
  }

  std::string description() const override {
    return plain_.description() + ", path " + (options_.path ? name_of(*options_.path) : "auto");
  }
  std::size_t memory_bytes() const override { return plain_.memory_bytes(); }

  void compute(const Neighborhood& callers, const Request& request, Results& results) override {
    require_members(request, potential_.model().member_count());
    if (potential_.model().dispersion && request.wants_dispersion()) require_ghost_owners(callers);
    ExchangeOnce exchange(callers);
    Neighborhood atoms = callers;
    if (atoms.exchange != nullptr) atoms.exchange = &exchange;
    const Call call{atoms, request, results};
    const Path path = options_.path ? *options_.path : choose(call);
    if (path == Path::plain || !is_usable(path) || !run_fast(path, call)) run(Path::plain, call);
  }

 private:
  void run(Path path, const Call& call) { paths_->on(path).compute(call.atoms, call.request, call.results); }

  // Returns whether the results stand.
  bool run_fast(Path path, const Call& call) try {
    run(path, call);
    if (!paths_->overflowed()) return true;
    if (++overflows_ == next_overflow_to_log_) {
      next_overflow_to_log_ *= 10;
      options_.log({"path " + name_of(path) +
                    " overflowed, as it does when atoms overlap, and the plain path " + "redid that step (" +
                    std::to_string(overflows_) + " so far)"});
    }
    return false;
  } catch (const Error& error) {
    give_up(path, error.what());
    return false;
  }

  // The gate.

  void insist_on(Path path) {
    if (path == Path::plain) return;
    const std::string start = "'path " + name_of(path) + "' cannot be used: ", remedy = ". Use 'path auto'";
    try {
      paths_->on(path);
      if (options_.startup_check) pass_gate(path);
    } catch (const PathUnsuited& reason) {
      throw PathUnsuited(start + reason.what() + remedy);
    } catch (const Error& reason) {
      throw Error(start + reason.what() + remedy);
    }
    usable_[path] = true;
  }

  bool is_usable(Path path) {
    if (usable_.count(path) == 0) {
      try {
        paths_->on(path);
        if (options_.startup_check) pass_gate_unless_marked(path);
        usable_[path] = true;
      } catch (const Error& reason) {
        give_up(path, reason.what());
      }
    }
    return usable_[path];
  }

  void pass_gate(Path path) try { gate(*paths_, path, potential_.model()); } catch (const Error& error) {
    throw Error(std::string("it failed its check on this card: ") + error.what());
  }

  // An illegal address ruins the card for the whole process. So a path's first run is marked, and a mark that
  // was never cleared keeps later runs away from it.
  void pass_gate_unless_marked(Path path) {
    std::optional<CachedWord> mark(std::in_place, options_.cache, topic_ + name_of(path));
    if (mark->read() == "trying") {
      throw Error("a run ended while checking it (to try it again, delete " + mark->file().string() + ")");
    }
    if (mark->read() == "harmless") {
      mark.reset();  // other ranks need not wait
      return pass_gate(path);
    }
    mark->write("trying");
    try {
      pass_gate(path);
    } catch (const Error&) {
      if (paths_->card().is_alive()) mark->write("harmless");
      throw;
    }
    mark->write("harmless");
  }

  void give_up(Path path, const std::string& reason) {
    if (!paths_->card().is_alive()) {
      throw Error("path " + name_of(path) +
                  " left the GPU unusable, so run again with 'path plain': " + reason);
    }
    usable_[path] = false;
    options_.log({"path " + name_of(path) + " is not used, because " + reason});
  }

  // The choice.

  Path choose(const Call& call) {
    if (call.atoms.centre_count == 0) return Path::plain;
    const SizeClass size(call.atoms.centre_count, call.request.member_count);
    if (const auto known = chosen_.find(size); known != chosen_.end()) return known->second;

    std::optional<Race> race;
    std::optional<Path> path;
    {
      const CachedWord word(options_.cache, topic_ + size.name());
      path = path_named(word.read());
      if (!path) {
        race = time_paths(size, call);
        if (!race) return Path::plain;
        path = race->winner;
        if (race->is_complete) word.write(name_of(*path));
      }
    }
    if (*path != Path::plain && !is_usable(*path)) return chosen_[size] = Path::plain;
    options_.log(
        {"path " + name_of(*path) + " for " + size.name() + (race ? race->times : ", as timed before"),
         !race});
    return chosen_[size] = *path;
  }

  // On the caller's own atoms. Gives nothing if they overflow, which a later step's may not.
  std::optional<Race> time_paths(const SizeClass& size, const Call& call) {
    Race race;
    std::map<Path, double> seconds;
    for (const Path path : {Path::tensor, Path::graph}) {
      if (!size.suits(path)) continue;
      if (is_usable(path) && run_fast(path, call)) {
        seconds[path] = 0;
      } else if (is_usable(path)) {
        return {};
      } else {
        race.is_complete = false;
      }
    }
    if (seconds.empty()) return race;

    run(Path::plain, call);  // like the runs above, this allocates
    const double plain = time(Path::plain, call);
    double to_beat = plain / clear_gain;
    std::ostringstream times;
    times << ": plain took " << std::lround(1e6 * plain) << " us";
    for (auto& [path, taken] : seconds) {
      taken = time(path, call);
      times << ", " << name_of(path) << ' ' << std::lround(1e6 * taken);
      if (taken >= to_beat) continue;
      to_beat = taken;
      race.winner = path;
    }
    race.times = times.str();
    return race;
  }

  // The best of a few runs, or of one that is too long for noise or the capture of a graph to matter.
  double time(Path path, const Call& call) {
    double best = std::numeric_limits<double>::infinity();
    for (int runs = 0; runs < 4; ++runs) {
      best = std::min(best, paths_->card().seconds_for(call.atoms.stream, [&] { run(path, call); }));
      if (best > 20e-3) break;
    }
    return best;
  }

  std::unique_ptr<Paths> paths_;
  const Engine& plain_;
  Potential potential_;
  Options options_;
  std::string topic_;  // of everything in the cache

  std::map<Path, bool> usable_;
  std::map<SizeClass, Path> chosen_;
  long overflows_ = 0, next_overflow_to_log_ = 1;
};

}  // namespace

std::unique_ptr<Engine> choose_among(std::unique_ptr<Paths> paths, const Potential& potential,
                                     const Options& options) {
  return std::make_unique<PathChooser>(std::move(paths), potential, options);
}

}  // namespace ani::cuda
