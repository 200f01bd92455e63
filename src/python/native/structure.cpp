#include "native/structure.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "ani/edges.h"
#include "ani/error.h"
#include "ani/words.h"

namespace ani::python {

Structure::Structure(std::vector<int> elements, std::vector<Vector> positions, const Cell& cell,
                     double cutoff, const Structure* earlier)
    : elements_(std::move(elements)),
      positions_(std::move(positions)),
      cell_(cell),
      cutoff_(cutoff),
      centres_(elements_.size()) {
  constexpr double farthest = 1e8;  // angstrom: doubles there are 1e-8 apart
  if (positions_.size() != elements_.size()) throw Error("there must be one position for each atom");
  for (int atom = 0; atom < atom_count(); ++atom) {
    if (dot(positions_[atom], positions_[atom]) < farthest * farthest) continue;
    throw Error("the position of atom " + std::to_string(atom) + " is not finite, or is beyond 1e8 angstrom");
  }
  std::iota(centres_.begin(), centres_.end(), 0);
  const bool holds = earlier != nullptr && earlier->list_->holds(positions_, cell, cutoff);
  list_ = holds ? earlier->list_ : std::make_shared<const SiteList>(positions_, cell, cutoff);
}

Structure Structure::moved(std::vector<Vector> positions) const {
  return {elements_, std::move(positions), cell_, cutoff_, this};
}

Structure Structure::displaced(int atom, const Vector& step, bool is_local) const {
  std::vector<Vector> positions = positions_;
  positions.at(atom) += step;
  Structure result = moved(std::move(positions));

  const double reach = cutoff_ + std::sqrt(dot(step, step));
  if (!is_local || !list_->holds(positions_, cell_, reach)) return result;
  std::vector<int>& centres = result.centres_ = {atom};
  for (const int site : list_->neighbors(atom)) {
    const Vector d = position(site) - position(atom);
    if (within(dot(d, d), reach)) centres.push_back(list_->owner(site));
  }
  std::sort(centres.begin(), centres.end());
  centres.erase(std::unique(centres.begin(), centres.end()), centres.end());
  return result;
}

std::vector<Structure::Pair> Structure::pairs(double distance) const {
  std::vector<Pair> found;
  for (int atom = 0; atom < atom_count(); ++atom) {
    for (const int site : list_->neighbors(atom)) {
      const Vector d = position(site) - position(atom);
      if (within(dot(d, d), distance) && atom <= list_->owner(site))
        found.push_back({atom, list_->owner(site), d});
    }
  }
  return found;
}

std::string Structure::overlap() const {
  const std::vector<Pair> near = pairs(collapse_distance);
  if (near.empty()) return "";
  const Pair& pair = near.front();
  return "atoms " + std::to_string(pair.first) + " and " + std::to_string(pair.second) + " are only " +
         number_text(std::sqrt(dot(pair.vector, pair.vector)), 3) + " angstrom apart";
}

}  // namespace ani::python
