#include "native/batch.h"

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "ani/tally.h"

namespace ani::python {

Batch::Batch(int element_count) : element_of_type_(element_count) {
  std::iota(element_of_type_.begin(), element_of_type_.end(), 0);
}

void Batch::fill(const std::vector<const Structure*>& structures) {
  parts_.clear();
  int rows = 0;
  for (const Structure* structure : structures) {
    parts_.push_back({structure, rows, 0});
    rows += structure->atom_count();
  }
  atoms_.owned_count = rows;
  for (Part& part : parts_) {
    part.first_image = rows;
    rows += part.structure->list().site_count() - part.structure->atom_count();
  }
  atoms_.atom_count = rows;

  elements_.resize(rows);
  owners_.resize(rows);
  positions_.resize(std::size_t{3} * rows);
  const Strided<double> positions{positions_.data(), 3};
  for (const Part& part : parts_) {
    for (int site = 0; site < part.structure->list().site_count(); ++site) {
      const int row = part.row(site);
      const Vector x = part.structure->position(site);
      elements_[row] = part.structure->element(site);
      owners_[row] = part.row(part.structure->list().owner(site));
      positions(row, 0) = x.x;
      positions(row, 1) = x.y;
      positions(row, 2) = x.z;
    }
  }
  atoms_.positions = {positions_.data(), 3};
  atoms_.types = elements_.data();
  atoms_.owners = owners_.data();
  atoms_.type_count = static_cast<int>(element_of_type_.size());
  atoms_.element_of_type = element_of_type_.data();
  fill_list();
}

void Batch::fill_list() {
  centres_.clear();
  entries_.clear();
  counts_.assign(atoms_.atom_count, 0);
  rows_.assign(atoms_.atom_count, nullptr);
  for (const Part& part : parts_) {
    for (const int atom : part.structure->centres()) {
      const SiteList::Row row = part.structure->list().neighbors(atom);
      centres_.push_back(part.row(atom));
      counts_[part.row(atom)] = static_cast<int>(row.last - row.first);
      rows_[part.row(atom)] = row.first;
      if (parts_.size() == 1) continue;  // its sites are the batch's rows already
      for (const int site : row) entries_.push_back(part.row(site));
    }
  }
  if (parts_.size() > 1) {
    const int* next = entries_.data();
    for (const int centre : centres_) rows_[centre] = std::exchange(next, next + counts_[centre]);
  }
  atoms_.centre_count = static_cast<int>(centres_.size());
  atoms_.centres = centres_.data();
  atoms_.list.counts = counts_.data();
  atoms_.list.rows = rows_.data();
  ++atoms_.list.rebuilds;
}

Status Batch::compute(Engine& engine, Request request) {
  const auto view = [&](std::vector<double>& array, bool wanted, int width) {
    array.resize(wanted ? static_cast<std::size_t>(atoms_.atom_count) * width : 0);
    return Strided<double>{array.data(), width};
  };
  // The engine's totals mix the structures.
  request.atom_energies = true;
  request.atom_virials = request.virial && parts_.size() > 1;
  results_.atom_energies = view(energies_, true, 1).data;
  results_.forces = view(forces_, request.forces, 3);
  results_.atom_virials = view(atom_virials_, request.atom_virials, virial_size);
  request_ = std::move(request);
  engine.compute(atoms_, request_, results_);
  return results_.status;
}

Outcome Batch::outcome(int structure) const {
  const Part& part = parts_[structure];
  const SiteList& list = part.structure->list();
  const int atoms = part.structure->atom_count();
  Outcome outcome;
  outcome.energies.assign(energies_.data() + part.first_atom, energies_.data() + part.first_atom + atoms);
  outcome.forces.resize(request_.forces ? std::size_t{3} * atoms : 0);
  if (!request_.atom_virials) outcome.virial = results_.virial;
  const Strided<double> forces{outcome.forces.data(), 3};
  for (int site = 0; site < list.site_count(); ++site) {
    const int row = part.row(site);
    for (int c = 0; request_.forces && c < 3; ++c) forces(list.owner(site), c) += results_.forces(row, c);
    for (int c = 0; request_.atom_virials && c < virial_size; ++c)
      outcome.virial[c] += results_.atom_virials(row, c);
  }
  return outcome;
}

std::pair<int, int> Batch::locate(int atom) const {
  const auto after = std::partition_point(parts_.begin(), parts_.end(),
                                          [&](const Part& part) { return part.first_atom <= atom; });
  return {static_cast<int>(after - parts_.begin()) - 1, atom - after[-1].first_atom};
}

}  // namespace ani::python
