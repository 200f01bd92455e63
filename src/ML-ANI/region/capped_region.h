// What the model sees: the region, its link hydrogens and their periodic images. The ranks share the centres.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ani/cluster.h"
#include "host/reporter.h"
#include "region/frame.h"
#include "region/links.h"

namespace ani::region {

class CappedRegion : private GhostExchange {
 public:
  // `elements` holds the model's element for each of the region's atoms, and then for each link.
  CappedRegion(LAMMPS* lmp, const glue::Reporter& reporter, std::vector<Link> links,
               std::vector<int> elements, double cutoff);

  // Places the links, and lists the neighbours of this rank's centres.
  void place(const Frame& frame);

  // Every rank must call this. It adds the rank's share, with each link's moved onto real atoms.
  Status add(Engine& engine, Request request, Tally& tally);

  const std::vector<int>& elements() const { return elements_; }
  // The rows that a status counts. Each is an image of a site, or of a link on that site.
  Neighborhood rows() const { return cluster_->neighborhood(); }
  bool is_link(int row) const { return link_of(row) >= 0; }
  int site(int row) const { return is_link(row) ? links_[link_of(row)].inner : atom_of_[row]; }

 private:
  int real_count() const { return static_cast<int>(elements_.size() - links_.size()); }
  int link_of(int row) const { return atom_of_[row] - real_count(); }
  void fill_ghosts(double* values) override;
  void project(int link, const Vector& force, Tally& tally) const;

  LAMMPS* lmp_;
  const glue::Reporter& reporter_;
  std::vector<Link> links_;
  std::vector<int> elements_;  // [atom]
  double cutoff_;
  std::vector<int> order_;  // of the atoms, with this rank's centres first
  int centre_count_ = 0;

  std::vector<Vector> cut_bonds_;  // [link], from the inner atom to the outer
  std::vector<int> atom_of_;       // [row]
  std::optional<Cluster> cluster_;
};

}  // namespace ani::region
