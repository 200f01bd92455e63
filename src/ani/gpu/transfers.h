// Brings a caller's atoms to the device and the results back, wherever the caller keeps them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "ani/engine.h"
#include "ani/gpu/backend.h"
#include "ani/tally.h"

namespace ani::gpu {

template <class Backend>
class AtomUpload {
 public:
  // A list goes up in pieces of at most `piece_bytes`, since pinned memory is scarce.
  AtomUpload(Backend& backend, std::size_t piece_bytes) : backend_(backend), piece_bytes_(piece_bytes) {}

  // The same atoms, with no pointer to the host left. The back end must wait before the next call.
  Neighborhood operator()(const Neighborhood& atoms) {
    Neighborhood device = atoms;
    device.memory = Memory::device;
    device.stream = nullptr;
    device.owners = nullptr;
    device.exchange = nullptr;
    device.list.rows = nullptr;
    device.short_list = {};
    device.short_cutoff = 0;
    device.element_of_type = type_map_.of(atoms.element_of_type, atoms.type_count);
    if (atoms.memory == Memory::device) return device;

    const std::pair version{atoms.list.rebuilds, atoms.centre_count};
    if (list_version_ != version) {
      list_version_.reset();
      upload_list(atoms);
      list_version_ = version;
    }
    device.centres = index_.data();
    device.list.counts = index_.data() + atoms.centre_count;
    device.list.table = {table_.data(), slots_, 1};

    const std::size_t count = atoms.atom_count;
    double* positions = staged_positions_.reserve(3 * count);
    for (std::size_t atom = 0; atom < count; ++atom) {
      for (int axis = 0; axis < 3; ++axis) positions[3 * atom + axis] = atoms.positions(atom, axis);
    }
    device.positions = {positions_.upload(positions, 3 * count), 3, 1};
    std::copy_n(atoms.types, count, staged_types_.reserve(count));
    device.types = types_.upload(staged_types_.data(), count);
    return device;
  }

 private:
  void upload_list(const Neighborhood& atoms) {
    const int* centres_end = atoms.centres + atoms.centre_count;
    const std::size_t rows = atoms.centre_count == 0 ? 0 : *std::max_element(atoms.centres, centres_end) + 1;
    int* counts = std::copy(atoms.centres, centres_end, staged_index_.reserve(atoms.centre_count + rows));
    std::fill_n(counts, rows, 0);
    slots_ = 1;
    for (const int* centre = atoms.centres; centre != centres_end; ++centre) {
      counts[*centre] = atoms.list.counts[*centre];
      slots_ = std::max(slots_, counts[*centre]);
    }
    index_.upload(staged_index_.data(), atoms.centre_count + rows);

    table_.reserve(rows * slots_);
    const std::size_t piece_rows = std::max<std::size_t>(1, piece_bytes_ / (slots_ * sizeof(int)));
    for (std::size_t first = 0; first < rows; first += piece_rows) {
      if (first > 0) backend_.wait();  // the last piece is still being read
      const std::size_t count = std::min(piece_rows, rows - first);
      int* piece = staged_table_.reserve(count * slots_);
      for (std::size_t row = 0; row < count; ++row) {
        const int atom = static_cast<int>(first + row);
        copy_row(atoms.list, atom, counts[atom], piece + row * slots_);
      }
      backend_.upload(table_.data() + first * slots_, piece, count * slots_ * sizeof(int));
    }
  }

  static void copy_row(const NeighborList& list, int atom, int count, int* row) {
    if (count > 0 && list.rows != nullptr) {
      std::copy_n(list.rows[atom], count, row);
    } else {
      for (int slot = 0; slot < count; ++slot) row[slot] = list.table(atom, slot);
    }
  }

  Backend& backend_;
  std::size_t piece_bytes_;
  std::optional<std::pair<std::int64_t, int>> list_version_;
  int slots_ = 1;

  Buffer<double, Backend> positions_{backend_};
  Mirror<int, Backend> type_map_{backend_};
  Buffer<int, Backend> types_{backend_}, table_{backend_};
  Buffer<int, Backend> index_{backend_};  // the centres, then each atom's count
  PinnedBuffer<double, Backend> staged_positions_{backend_};
  PinnedBuffer<int, Backend> staged_types_{backend_}, staged_table_{backend_}, staged_index_{backend_};
};

// One per-atom array of the results.
template <class Backend>
class ResultArray {
 public:
  ResultArray(Backend& backend, int width) : width_(width), device_(backend), staged_(backend) {}

  // Returns where the stages should write, which is null if the array is not wanted.
  Strided<double> bind(bool wanted, const Neighborhood& atoms, const Strided<double>& destination) {
    destination_ = destination;
    staged_rows_ = wanted && atoms.memory == Memory::host ? atoms.atom_count : 0;
    if (!wanted) return {};
    return atoms.memory == Memory::device
               ? destination
               : Strided<double>{device_.reserve(staged_rows_ * width_), width_, 1};
  }

  void download() { staged_.download(device_.data(), staged_rows_ * width_); }

  // After the back end has waited.
  void deliver() const {
    const double* source = staged_.data();
    for (std::size_t row = 0; row < staged_rows_; ++row) {
      for (int column = 0; column < width_; ++column) destination_(row, column) = *source++;
    }
  }

 private:
  int width_;
  std::size_t staged_rows_ = 0;
  Strided<double> destination_;
  Buffer<double, Backend> device_;
  PinnedBuffer<double, Backend> staged_;
};

}  // namespace ani::gpu
