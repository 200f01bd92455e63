// Brings a caller's atoms to the device, wherever the caller keeps them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "ani/engine.h"
#include "ani/gpu/backend.h"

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
    device.list.rebuilds = 0;  // no stage reads it, and a replayed step must not differ by it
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

    upload_atoms(atoms, device);
    return device;
  }

 private:
  // In one copy: the positions, and then the types.
  void upload_atoms(const Neighborhood& atoms, Neighborhood& device) {
    const std::size_t count = atoms.atom_count;
    const std::size_t types_at = 3 * count * sizeof(double), bytes = types_at + count * sizeof(int);
    char* staged = staged_atoms_.reserve(bytes);
    auto* positions = reinterpret_cast<double*>(staged);
    for (std::size_t atom = 0; atom < count; ++atom) {
      for (int axis = 0; axis < 3; ++axis) positions[3 * atom + axis] = atoms.positions(atom, axis);
    }
    std::copy_n(atoms.types, count, reinterpret_cast<int*>(staged + types_at));
    const char* uploaded = atoms_.upload(staged, bytes);
    device.positions = {reinterpret_cast<const double*>(uploaded), 3, 1};
    device.types = reinterpret_cast<const int*>(uploaded + types_at);
  }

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

  Buffer<char, Backend> atoms_{backend_};
  Mirror<int, Backend> type_map_{backend_};
  Buffer<int, Backend> table_{backend_};
  Buffer<int, Backend> index_{backend_};  // the centres, then each atom's count
  PinnedBuffer<char, Backend> staged_atoms_{backend_};
  PinnedBuffer<int, Backend> staged_table_{backend_}, staged_index_{backend_};
};

}  // namespace ani::gpu
