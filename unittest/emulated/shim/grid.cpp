#include "grid.h"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "cuda_pipeline_primitives.h"
#include "emulator.h"
#include "fibre.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulated {
constexpr std::size_t shared_guard_bytes = 48 << 10;
}

// What the kernels declare as `extern __shared__`.
namespace ani::cuda {
alignas(16) char shared_memory[emulated::most_shared_bytes + emulated::shared_guard_bytes];
}

namespace emulated {
namespace {

using ani::cuda::shared_memory;

constexpr unsigned warp_size = 32;
constexpr std::size_t copy_bytes = 16;
constexpr char unwritten = '\xff';
constexpr double seconds_between_waits = 1e-8;

enum class Waiting { for_warp, for_block, for_ever };

struct AsyncCopy {
  void* to;
  const void* from;
  std::size_t group;
};

void run_thread();

struct Thread {
  Fibre fibre{run_thread};
  Waiting waiting = Waiting::for_ever;
  std::vector<AsyncCopy> copies;
  std::size_t groups_committed = 0;
  long barriers = 0, products = 0;  // in this block
};

std::vector<unsigned> in_order(unsigned count) {
  static std::minstd_rand random;
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (machine().order == Order::backward) std::reverse(order.begin(), order.end());
  if (machine().order == Order::shuffled) std::shuffle(order.begin(), order.end(), random);
  return order;
}

class Scheduler {
 public:
  const std::function<void()>* kernel = nullptr;
  std::size_t shared_bytes = 0;

  Thread& running() { return *running_; }

  void run_block(unsigned size) {
    while (threads_.size() < size) threads_.push_back(std::make_unique<Thread>());
    lanes_ = in_order(warp_size);
    const std::vector<unsigned> warps = in_order(size / warp_size);
    for (;;) {
      std::size_t finished = 0;
      for (const unsigned warp : warps) finished += run_warp(warp) == Waiting::for_ever ? 1 : 0;
      if (finished == warps.size()) return;
      if (finished > 0) fault("some warps of a block ended while others wait at __syncthreads");
    }
  }

  // Hands over to the warp's next lane, or after the last, back to the host's stack.
  void wait(Waiting waiting) {
    Thread& thread = running();
    thread.waiting = waiting;
    thread.fibre.switch_to(++turn_ < warp_size ? start_turn() : host_);
  }

  // Two sets of slots take turns, since the first lane to go on reaches its next exchange before the last has
  // read this one.
  const std::uint64_t* exchange(std::uint64_t bits) {
    std::array<std::uint64_t, warp_size>& slots = slots_[passes_ % 2];
    slots[threadIdx.x % warp_size] = bits;
    wait(Waiting::for_warp);
    return slots.data();
  }

 private:
  Waiting run_warp(unsigned warp) {
    first_ = warp * warp_size;
    for (;; ++passes_) {
      turn_ = 0;
      clock_seconds() += seconds_between_waits;
      host_.switch_to(start_turn());
      const Waiting waiting = threads_[first_]->waiting;
      for (unsigned lane = 1; lane < warp_size; ++lane) {
        if (threads_[first_ + lane]->waiting != waiting)
          fault("some lanes of a warp miss a barrier or shuffle");
      }
      if (waiting != Waiting::for_warp) return waiting;
    }
  }

  Fibre& start_turn() {
    threadIdx.x = first_ + lanes_[turn_];
    running_ = threads_[threadIdx.x].get();
    return running_->fibre;
  }

  Fibre host_;
  std::vector<std::unique_ptr<Thread>> threads_;
  Thread* running_ = nullptr;
  std::vector<unsigned> lanes_;
  unsigned first_ = 0, turn_ = 0, passes_ = 0;
  std::array<std::array<std::uint64_t, warp_size>, 2> slots_{};
};

Scheduler scheduler;

void run_thread() {
  scheduler.running().fibre.arrive();
  for (;;) {
    scheduler.running().barriers = scheduler.running().products = 0;
    (*scheduler.kernel)();
    if (!scheduler.running().copies.empty()) fault("a thread ended with copies to shared memory under way");
    scheduler.wait(Waiting::for_ever);
  }
}

}  // namespace

void run_grid(const cudaLaunchConfig_t& launch, const std::function<void()>& thread) {
  if (launch.blockDim.x % warp_size != 0 ||
      launch.blockDim.y * launch.blockDim.z * launch.gridDim.y * launch.gridDim.z != 1) {
    fault("only launches of whole warps in one dimension are emulated");
  }
  scheduler.kernel = &thread;
  scheduler.shared_bytes = launch.dynamicSmemBytes;
  gridDim = launch.gridDim;
  blockDim = launch.blockDim;

  char* const beyond = shared_memory + launch.dynamicSmemBytes;
  const std::size_t spare = shared_guard_bytes;
  std::fill_n(beyond, spare, unwritten);
  ASAN_POISON_MEMORY_REGION(beyond, spare);
  for (const unsigned block : in_order(launch.gridDim.x)) {
    blockIdx.x = block;
    std::fill(shared_memory, beyond, unwritten);
    scheduler.run_block(launch.blockDim.x);
  }
  ASAN_UNPOISON_MEMORY_REGION(beyond, spare);
  if (*beyond != unwritten || std::memcmp(beyond, beyond + 1, spare - 1) != 0) {
    fault("a kernel wrote beyond its shared memory");
  }
}

// The same lane is the last to arrive all through a block.
long count_product() {
  clock_seconds() += machine().product_seconds - seconds_between_waits;
  return scheduler.running().products++;
}

const std::uint64_t* exchange(unsigned mask, std::uint64_t bits) {
  if (mask != 0xffffffff) fault("only exchanges among whole warps are emulated");
  return scheduler.exchange(bits);
}

}  // namespace emulated

using namespace emulated;

void __syncthreads() {
  const bool is_missed =
      ++scheduler.running().barriers == 4 && machine().defect == Defect::missing_barrier && blockDim.x > 128;
  scheduler.wait(is_missed ? Waiting::for_warp : Waiting::for_block);
}

unsigned __ballot_sync(unsigned mask, bool flag) {
  const std::uint64_t* flags = exchange(mask, static_cast<std::uint64_t>(flag) << threadIdx.x % warp_size);
  return static_cast<unsigned>(std::accumulate(flags, flags + warp_size, std::uint64_t{0}));
}

void __pipeline_memcpy_async(void* shared, const void* global, std::size_t bytes) {
  const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  if (bytes != copy_bytes) fault("only asynchronous copies of 16 bytes are emulated");
  if ((address(shared) | address(global)) % bytes != 0) fault("an asynchronous copy is misaligned");
  if (address(shared) - address(shared_memory) >= scheduler.shared_bytes) {
    fault("an asynchronous copy goes outside shared memory");
  }
  std::memset(shared, unwritten, copy_bytes);
  scheduler.running().copies.push_back({shared, global, scheduler.running().groups_committed});
  counts().bytes_copied_to_shared += bytes;
}

void __pipeline_commit() { ++scheduler.running().groups_committed; }

void __pipeline_wait_prior(std::size_t pending_groups) {
  Thread& thread = scheduler.running();
  auto copy = thread.copies.begin();
  for (; copy != thread.copies.end() && copy->group + pending_groups < thread.groups_committed; ++copy) {
    std::memcpy(copy->to, copy->from, copy_bytes);
  }
  thread.copies.erase(thread.copies.begin(), copy);
}
