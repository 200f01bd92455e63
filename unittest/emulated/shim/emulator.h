// A CUDA machine on the CPU, for tests. It is as unhelpful as a card is allowed to be:
//
// - Queued work runs only when its own stream is waited for.
// - Each thread is a fibre that runs until it must wait, and each warp until the block's next barrier.
// - New device and shared memory is full of NaN, and device memory is out of the host's reach.
// - The tensor core truncates its sums.
// - A graph keeps the arguments with which it was captured, and allocating or waiting spoils a capture.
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

// What may be wrong with the tensor-core kernels or their graph, on a card that nobody has tried.
enum class Defect {
  none,
  dropped_low_product,
  swapped_registers,  // a1 and a2
  skipped_slice,      // each warp's first
  missing_barrier,    // the fourth, in blocks of more than four warps
  too_few_registers,  // to launch such blocks
  lost_graph_node,
  illegal_address
};

inline constexpr std::size_t most_shared_bytes = 227 << 10;

struct Machine {
  Order order = Order::shuffled;
  int driver_version = 13000;  // zero for no driver
  int gpus = 2;                // none if CUDA_VISIBLE_DEVICES is empty or -1
  int architecture = 90;
  int multiprocessors = 1;  // it runs one block at a time
  std::size_t shared_bytes = most_shared_bytes;
  double product_seconds = 1e-8;  // what an mma adds to the clock
  bool has_code = true;
  bool is_taken = false;  // by another process, in exclusive mode
  std::size_t memory_bytes = std::size_t{80} << 30;
  bool loses_large_uploads = false;  // a broken card, on which the weights arrive as zeros
  Defect defect = Defect::none;
  bool is_ruined = false;  // by an illegal address, after which every call fails
};

struct Counts {
  unsigned gpus_opened = 0;  // a bit for each
  long allocations = 0;
  long submissions = 0;  // of a kernel, a copy, a fill or a whole graph
  long kernels = 0;
  long graphs_made = 0;
  long waits = 0;  // synchronisations with the host
  std::size_t pinned_bytes_uploaded = 0;
  std::size_t pageable_bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
  std::size_t bytes_copied_to_shared = 0;
};

Machine& machine();
Counts& counts();
std::size_t device_bytes_in_use();

// What events read. It counts submissions and the waits of warps, so it is the same in every run, and says
// nothing of a card's speed.
double& clock_seconds();

[[noreturn]] void fault(const std::string& message);

}  // namespace emulated
