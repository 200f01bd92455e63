// Atoms that are ready for an engine. A structure never changes, so any thread may use it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "native/site_list.h"

namespace ani::python {

class Structure {
 public:
  struct Pair {
    int first, second;  // atoms, the lower first
    Vector vector;      // from the first to the second, or to an image of it
  };

  // It shares the list of `earlier`, which may be null, if that still holds. Throws ani::Error.
  Structure(std::vector<int> elements, std::vector<Vector> positions, const Cell& cell, double cutoff,
            const Structure* earlier);

  // The same atoms elsewhere.
  Structure moved(std::vector<Vector> positions) const;

  // With one atom moved by `step`. For a local model it keeps only the centres that this step, or its
  // opposite, can affect. The difference of those two structures' forces is still whole, and costs less.
  Structure displaced(int atom, const Vector& step, bool is_local) const;

  // Those nearer than `distance`, which is at most the cutoff.
  std::vector<Pair> pairs(double distance) const;

  // Names two atoms within collapse_distance, or is empty.
  std::string overlap() const;

  int atom_count() const { return static_cast<int>(elements_.size()); }
  const std::vector<int>& centres() const { return centres_; }
  const SiteList& list() const { return *list_; }
  int element(int site) const { return elements_[list_->owner(site)]; }
  Vector position(int site) const { return list_->position(positions_, site); }

 private:
  std::vector<int> elements_;  // [atom], in the model's order
  std::vector<Vector> positions_;
  Cell cell_;
  double cutoff_;
  std::vector<int> centres_;  // the atoms whose energies count
  std::shared_ptr<const SiteList> list_;
};

}  // namespace ani::python
