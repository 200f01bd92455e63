// A CUDA machine on the CPU, for tests. It is as unhelpful as a card is allowed to be:
//
// - Queued work runs only when its own stream is waited for.
// - Each thread is a fibre that runs until it must wait, and each warp until the block's next barrier.
// - New device and shared memory is full of NaN, and device memory is out of the host's reach.
//
// A call with arguments that CUDA documents as invalid gets CUDA's error. What a card would let pass and get
// wrong ends the process with a message: a host pointer in a kernel's arguments, a barrier that some threads
// miss, a write beyond an allocation, or a change to pinned memory that a queued copy has yet to read.
#pragma once

#include <cstddef>
#include <string>

namespace emulated {

// Of the blocks in a grid, the warps in a block and the lanes in a warp.
enum class Order { forward, backward, shuffled };

struct Machine {
  Order order = Order::shuffled;
  int driver_version = 13000;  // zero for no driver
  int gpus = 2;                // none if CUDA_VISIBLE_DEVICES is empty or -1
  bool has_code = true;
  bool is_taken = false;  // by another process, in exclusive mode
  std::size_t memory_bytes = std::size_t{80} << 30;
  bool loses_large_uploads = false;  // a broken card, on which the weights arrive as zeros
};

struct Counts {
  unsigned gpus_opened = 0;  // a bit for each
  long allocations = 0;
  long waits = 0;  // synchronisations with the host
  std::size_t pinned_bytes_uploaded = 0;
  std::size_t pageable_bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
  std::size_t bytes_copied_to_shared = 0;
};

Machine& machine();
Counts& counts();
std::size_t device_bytes_in_use();

[[noreturn]] void fault(const std::string& message);

}  // namespace emulated
