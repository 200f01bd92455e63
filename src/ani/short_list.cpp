#include "ani/short_list.h"

#include <utility>

#include "ani/edges.h"
#include "ani/memory.h"

namespace ani {

void ShortList::trim(const Neighborhood& atoms, double cutoff, double skin) {
  counts_.assign(atoms.atom_count, 0);
  rows_.assign(atoms.atom_count, nullptr);
  std::size_t size = 0;
  for (int index = 0; index < atoms.centre_count; ++index) {
    const int centre = atoms.centres[index], listed = atoms.list.counts[centre];
    if (entries_.size() < size + listed) entries_.resize(size + listed);
    int* row = entries_.data() + size;
    int kept = 0;
    for (int slot = 0; slot < listed; ++slot) {
      const int neighbor = row[kept] = atoms.list.neighbor(centre, slot);
      const Vec3<double> d = edge_vector(atoms.positions, centre, neighbor);
      kept += static_cast<int>(!beyond(dot(d, d), cutoff + skin));
    }
    size += counts_[centre] = kept;
  }
  const int* next = entries_.data();
  for (int index = 0; index < atoms.centre_count; ++index)
    rows_[atoms.centres[index]] = std::exchange(next, next + counts_[atoms.centres[index]]);
  cutoff_ = cutoff;
}

void ShortList::attach_to(Neighborhood& atoms) const {
  atoms.short_list.counts = counts_.data();
  atoms.short_list.rows = rows_.data();
  atoms.short_cutoff = cutoff_;
}

std::size_t ShortList::memory_bytes() const { return total_bytes(counts_, entries_, rows_); }

}  // namespace ani
