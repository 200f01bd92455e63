#include "gpu/device_system.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>

#include "ani/cuda/card.h"
#include "ani/tally.h"

namespace ani::test {
namespace {

using cuda::check;

template <class Value>
Strided<const Value> read_only(const Strided<Value>& view) {
  return {view.data, view.row_stride, view.column_stride};
}

class ThroughDeviceMemory : public Engine {
 public:
  explicit ThroughDeviceMemory(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}

  std::string description() const override { return engine_->description(); }
  std::size_t memory_bytes() const override { return engine_->memory_bytes(); }

  void compute(const Neighborhood& atoms, const Request& request, Results& results) override {
    DeviceSystem device(atoms, Layout::column_major);
    engine_->compute(device.atoms, request, device.results);
    device.fetch(request, results);
  }

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace

template <class Value>
Strided<Value> DeviceSystem::upload(int rows, int columns, const std::function<Value(int, int)>& value) {
  std::vector<Value> values(static_cast<std::size_t>(rows) * columns);
  if (values.empty()) return {};
  Strided<Value> view{values.data(), columns, 1};
  if (layout_ == Layout::column_major) view = {values.data(), 1, rows};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) view(row, column) = value(row, column);
  }
  const std::size_t bytes = values.size() * sizeof(Value);
  check(cudaMalloc(&allocations_.emplace_back(), bytes), "allocate");
  check(cudaMemcpyAsync(allocations_.back(), values.data(), bytes, cudaMemcpyHostToDevice, stream_), "copy");
  view.data = static_cast<Value*>(allocations_.back());
  return view;
}

NeighborList DeviceSystem::upload(const Neighborhood& host, const NeighborList& list) {
  std::vector<int> counts;
  int slots = 0;
  for (int index = 0; index < host.centre_count; ++index) {
    const int centre = host.centres[index];
    counts.resize(std::max<std::size_t>(counts.size(), centre + 1));
    counts[centre] = list.counts[centre];
    slots = std::max(slots, counts[centre]);
  }
  const int rows = static_cast<int>(counts.size());
  const auto entry = [&](int atom, int slot) {
    return slot < counts[atom] ? list.neighbor(atom, slot) | ~list.index_mask : -1;
  };
  NeighborList device = list;
  device.counts = upload<int>(rows, 1, Strided<const int>{counts.data(), 1}).data;
  device.rows = nullptr;
  device.table = read_only(upload<int>(rows, slots, entry));
  return device;
}

DeviceSystem::DeviceSystem(const Neighborhood& host, Layout layout) : atoms(host), layout_(layout) {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create a stream");
  const int count = host.atom_count;

  atoms.memory = Memory::device;
  atoms.stream = stream_;
  atoms.positions = read_only(upload<double>(count, 3, host.positions));
  atoms.types = upload<int>(count, 1, Strided<const int>{host.types, 1}).data;
  atoms.centres = upload<int>(host.centre_count, 1, Strided<const int>{host.centres, 1}).data;
  atoms.list = upload(host, host.list);
  if (host.short_cutoff > 0) atoms.short_list = upload(host, host.short_list);

  const auto unwritten = [](int, int) { return std::nan(""); };
  results.forces = upload<double>(count, 3, unwritten);
  results.atom_energies = upload<double>(count, 1, unwritten).data;
  results.atom_virials = upload<double>(count, virial_size, unwritten);
  results.centroid_virials = upload<double>(count, centroid_size, unwritten);
}

DeviceSystem::~DeviceSystem() {
  for (void* allocation : allocations_) cudaFree(allocation);
  cudaStreamDestroy(stream_);
}

void DeviceSystem::fetch(const Strided<double>& device, int columns, const Strided<double>& host) const {
  std::vector<double> values(static_cast<std::size_t>(atoms.atom_count) * columns);
  if (values.empty()) return;
  check(cudaMemcpyAsync(values.data(), device.data, values.size() * sizeof(double), cudaMemcpyDeviceToHost,
                        stream_),
        "copy");
  check(cudaStreamSynchronize(stream_), "wait");
  const Strided<double> copy{values.data(), device.row_stride, device.column_stride};
  for (int atom = 0; atom < atoms.atom_count; ++atom) {
    for (int column = 0; column < columns; ++column) host(atom, column) = copy(atom, column);
  }
}

void DeviceSystem::fetch(const Request& request, Results& host) const {
  if (request.forces) fetch(results.forces, 3, host.forces);
  if (request.atom_energies) fetch({results.atom_energies, 1}, 1, {host.atom_energies, 1});
  if (request.atom_virials) fetch(results.atom_virials, virial_size, host.atom_virials);
  if (request.centroid_virials) fetch(results.centroid_virials, centroid_size, host.centroid_virials);
  host.energy = results.energy;
  host.virial = results.virial;
  host.member_energies = results.member_energies;
  host.status = results.status;
}

std::unique_ptr<Engine> through_device_memory(std::unique_ptr<Engine> engine) {
  return std::make_unique<ThroughDeviceMemory>(std::move(engine));
}

}  // namespace ani::test
