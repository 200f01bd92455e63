// Atoms and results in device memory, as a caller that lives on the GPU has them.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <vector>

#include "ani/engine.h"

namespace ani::test {

enum class Layout { row_major, column_major };

// The copies are queued on a stream of its own and not waited for, so an engine must keep to that stream.
class DeviceSystem {
 public:
  DeviceSystem(const Neighborhood& host, Layout layout);
  DeviceSystem(const DeviceSystem&) = delete;
  DeviceSystem& operator=(const DeviceSystem&) = delete;
  ~DeviceSystem();

  Neighborhood atoms;
  Results results;  // its arrays start as NaN

  // Copies the totals, and the arrays that the request names.
  void fetch(const Request& request, Results& host) const;

 private:
  template <class Value>
  Strided<Value> upload(int rows, int columns, const std::function<Value(int, int)>& value);
  NeighborList upload(const Neighborhood& host, const NeighborList& list);
  void fetch(const Strided<double>& device, int columns, const Strided<double>& host) const;

  Layout layout_;
  cudaStream_t stream_ = nullptr;
  std::vector<void*> allocations_;
};

// An engine for host memory that hands the given one device memory, laid out as Kokkos does on a GPU.
std::unique_ptr<Engine> through_device_memory(std::unique_ptr<Engine> engine);

}  // namespace ani::test
