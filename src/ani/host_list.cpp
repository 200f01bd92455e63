#include "ani/host_list.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <numeric>
#include <utility>

#include "ani/grid.h"
#include "ani/memory.h"
#include "ani/words.h"

namespace ani {
namespace {

constexpr double densest = 5;  // atoms per cubic angstrom; diamond has 0.18

// One thread's rows, end to end. Candidates are written and then kept or not, since no branch could be
// predicted.
class RowWriter {
 public:
  explicit RowWriter(std::vector<int>& entries) : entries_(entries) {}

  int* room_for(std::size_t count) {
    if (entries_.size() < size_ + count) entries_.resize(size_ + count);
    return entries_.data() + size_;
  }
  void keep_up_to(const int* end) { size_ = end - entries_.data(); }
  std::size_t size() const { return size_; }

 private:
  std::vector<int>& entries_;
  std::size_t size_ = 0;
};

}  // namespace

template <class FillRow>
void HostList::fill(int atom_count, int threads, FillRow fill_row) {
  counts_.assign(atom_count, 0);
  rows_.assign(atom_count, nullptr);
  entries_.resize(threads);
  std::vector<std::exception_ptr> failures(threads);
  const auto slice_start = [&](std::size_t slice) {
    return centres_.data() + centres_.size() * slice / threads;
  };
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int slice = 0; slice < threads; ++slice) {
    const int *first = slice_start(slice), *end = slice_start(slice + 1);
    try {
      RowWriter writer(entries_[slice]);
      std::for_each(first, end, [&](int centre) {
        const std::size_t start = writer.size();
        fill_row(centre, writer);
        counts_[centre] = static_cast<int>(writer.size() - start);
      });
    } catch (...) {  // no exception may leave a parallel region
      failures[slice] = std::current_exception();
    }
    const int* row = entries_[slice].data();
    std::for_each(first, end, [&](int centre) { rows_[centre] = std::exchange(row, row + counts_[centre]); });
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void HostList::search(const Neighborhood& atoms, double reach, int threads) {
  centres_.resize(atoms.owned_count);
  std::iota(centres_.begin(), centres_.end(), 0);
  if (centres_.empty()) return;
  const Grid grid(atoms.positions, atoms.atom_count, reach);
  const double most =
      densest * 4.19 * reach * reach * reach;  // this stops a mistake before it fills the memory
  fill(atoms.atom_count, threads, [&](int centre, RowWriter& writer) {
    const Vec3<double> origin = position(atoms.positions, centre);
    const std::size_t start = writer.size();
    grid.for_each_run(origin, [&](const Grid::Entry* entry, const Grid::Entry* last) {
      int* end = writer.room_for(last - entry);
      for (; entry != last; ++entry) {
        const Vec3<double> d = entry->position - origin;
        *end = entry->atom;
        end += static_cast<int>(dot(d, d) < reach * reach) & static_cast<int>(entry->atom != centre);
      }
      writer.keep_up_to(end);
    });
    if (static_cast<double>(writer.size() - start) <= most) return;
    throw Error(
        "the atoms around " + join({number_text(origin.x), number_text(origin.y), number_text(origin.z)}) +
        " are packed far more densely than any matter. Check the cell, and that lengths are in angstrom");
  });
}

void HostList::trim(const Neighborhood& atoms, double reach, int threads) {
  centres_.assign(atoms.centres, atoms.centres + atoms.centre_count);
  fill(atoms.atom_count, threads, [&](int centre, RowWriter& writer) {
    int* end = writer.room_for(atoms.list.counts[centre]);
    for (int slot = 0, listed = atoms.list.counts[centre]; slot < listed; ++slot) {
      const Vec3<double> d = edge_vector(atoms.positions, centre, *end = atoms.list.neighbor(centre, slot));
      end += static_cast<int>(!beyond(dot(d, d), reach));
    }
    writer.keep_up_to(end);
  });
}

std::size_t HostList::memory_bytes() const {
  std::size_t bytes = total_bytes(centres_, counts_, rows_);
  for (const std::vector<int>& entries : entries_) bytes += bytes_of(entries);
  return bytes;
}

}  // namespace ani
