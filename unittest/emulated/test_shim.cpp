// The emulator catches what it is there to catch.

#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "ani/cuda/warp_team.cuh"
#include "emulator.h"

namespace ani::cuda {
namespace {

using emulated::Order;

constexpr int threads = 64;

class Shim : public testing::Test {
 protected:
  Shim() { cudaMalloc(reinterpret_cast<void**>(&array_), threads * sizeof(int)); }
  ~Shim() override {
    cudaFree(array_);
    emulated::machine() = {};
  }

  template <class... Parameters, class... Arguments>
  static cudaError_t launch(void (*kernel)(Parameters...), Arguments... arguments) {
    const cudaLaunchConfig_t config{1, threads, threads * sizeof(int), nullptr};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  std::vector<int> fetch() const {
    std::vector<int> values(threads);
    cudaMemcpyAsync(values.data(), array_, threads * sizeof(int), cudaMemcpyDeviceToHost, nullptr);
    return values;
  }

  template <class... Parameters, class... Arguments>
  std::vector<int> run(void (*kernel)(int*, Parameters...), Arguments... arguments) {
    launch(kernel, array_, arguments...);
    return fetch();
  }

  static std::vector<int> partners(int distance) {
    std::vector<int> values(threads);
    for (int thread = 0; thread < threads; ++thread) values[thread] = thread ^ distance;
    return values;
  }

  int* array_ = nullptr;
};

int* shared() { return reinterpret_cast<int*>(shared_memory); }

enum class Barrier { none, warp, block };

void swap_with_partner(int* out, int distance, Barrier barrier) {
  shared()[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (barrier == Barrier::warp) __syncwarp();
  if (barrier == Barrier::block) __syncthreads();
  out[threadIdx.x] = shared()[threadIdx.x ^ distance];
}

TEST_F(Shim, MissingBarrierSpoilsTheResultInEveryOrder) {
  for (const Order order : {Order::forward, Order::backward, Order::shuffled}) {
    emulated::machine().order = order;
    EXPECT_EQ(run(swap_with_partner, 1, Barrier::warp), partners(1));
    EXPECT_NE(run(swap_with_partner, 1, Barrier::none), partners(1));
    EXPECT_EQ(run(swap_with_partner, 32, Barrier::block), partners(32));
    EXPECT_NE(run(swap_with_partner, 32, Barrier::warp), partners(32));
  }
}

void broadcast_without_barrier(int* out) {
  if (threadIdx.x == 0) shared()[0] = 7;
  out[threadIdx.x] = shared()[0];
}

TEST_F(Shim, RaceThatOneOrderHidesShowsInAnother) {
  emulated::machine().order = Order::forward;
  EXPECT_EQ(run(broadcast_without_barrier), std::vector<int>(threads, 7));
  emulated::machine().order = Order::backward;
  EXPECT_NE(run(broadcast_without_barrier), std::vector<int>(threads, 7));
}

void scan_ranks(int* out) {
  const WarpTeam team(nullptr);
  const gpu::Prefix ranks = team.scan(team.rank());
  const gpu::Prefix odd = team.scan(team.rank() % 2 == 1);
  const bool totals_hold = ranks.total == 496 && odd.total == 16 && team.sum(1.5) == 48 &&
                           team.bit_or(gpu::Word{1} << 2 * team.rank()) == 0x5555555555555555;
  out[threadIdx.x] = totals_hold ? 100 * ranks.before + odd.before : -1;
}

TEST_F(Shim, ShufflesAndVotesMakeScansAndSums) {
  const std::vector<int> found = run(scan_ranks);
  for (int thread = 0; thread < threads; ++thread) {
    const int lane = thread % 32;
    EXPECT_EQ(found[thread], 50 * lane * (lane - 1) + lane / 2);
  }
}

void copy_and_wait(int* array, int pending_groups) {
  array[threadIdx.x] = 5;
  __syncthreads();
  if (threadIdx.x % 4 == 0) __pipeline_memcpy_async(shared() + threadIdx.x, array + threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(pending_groups);
  __syncthreads();
  array[threadIdx.x] = shared()[threadIdx.x];
  __pipeline_wait_prior(0);
}

TEST_F(Shim, AsynchronousCopyArrivesOnlyWhenWaitedFor) {
  EXPECT_EQ(run(copy_and_wait, 0), std::vector<int>(threads, 5));
  EXPECT_NE(run(copy_and_wait, 1), std::vector<int>(threads, 5));
}

void wait_below(int* /*out*/, unsigned limit) {
  if (threadIdx.x < limit) __syncthreads();
}

TEST_F(Shim, StopsAtABarrierThatSomeThreadsMiss) {
  EXPECT_DEATH(run(wait_below, 5), "lanes of a warp miss a barrier");
  EXPECT_DEATH(run(wait_below, 32), "warps of a block ended");
}

void write_at(int* out, int index) { out[index] = 1; }
void write_shared_at(int* /*out*/, int index) { shared()[index] = 1; }

TEST_F(Shim, StopsAtAWriteOutOfBounds) {
  EXPECT_EQ(run(write_at, threads - 1).back(), 1);
  EXPECT_DEATH(run(write_at, threads), "");
  EXPECT_DEATH(run(write_shared_at, threads), "beyond its shared memory|use-after-poison");

  int* odd = nullptr;  // its end is not at a page's
  cudaMalloc(reinterpret_cast<void**>(&odd), 3 * sizeof(int));
  EXPECT_DEATH((launch(write_at, odd, 3), cudaDeviceSynchronize()), "beyond an allocation|use-after-poison");
  cudaFree(odd);
}

TEST_F(Shim, StopsAHostThatTouchesDeviceMemory) { EXPECT_DEATH(*static_cast<volatile int*>(array_) = 1, ""); }

TEST_F(Shim, StopsAKernelThatIsGivenHostMemoryOrAnotherGpus) {
  std::vector<int> host(threads);
  EXPECT_DEATH(launch(write_at, host.data(), 0), "point to host memory");
  EXPECT_DEATH((cudaSetDevice(1), launch(write_at, array_, 0)), "another GPU's memory");
}

TEST_F(Shim, StopsAtPinnedMemoryReusedTooSoon) {
  int* pinned = nullptr;
  cudaMallocHost(reinterpret_cast<void**>(&pinned), sizeof(int));
  *pinned = 1;
  cudaMemcpyAsync(array_, pinned, sizeof(int), cudaMemcpyHostToDevice, nullptr);
  EXPECT_DEATH((*pinned = 2, fetch()), "pinned memory changed");
  EXPECT_EQ(fetch().front(), 1);
  cudaFreeHost(pinned);
}

TEST_F(Shim, WorkWaitsForItsOwnStream) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemsetAsync(array_, 0, threads * sizeof(int), stream);
  EXPECT_NE(fetch(), std::vector<int>(threads));
  cudaStreamSynchronize(stream);
  EXPECT_EQ(fetch(), std::vector<int>(threads));
  cudaStreamDestroy(stream);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorInvalidResourceHandle);
}

void write_far_in_shared(int* out) { out[threadIdx.x] = shared()[50'000 + threadIdx.x] = 3; }

TEST_F(Shim, LargeSharedMemoryMustBeAskedForEachKernel) {
  const cudaLaunchConfig_t large{1, threads, 201'000, nullptr};
  const auto allow = [](int bytes) {
    return cudaFuncSetAttribute(reinterpret_cast<const void*>(write_far_in_shared),
                                cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  };
  EXPECT_EQ(cudaLaunchKernelEx(&large, write_far_in_shared, array_), cudaErrorInvalidValue);
  EXPECT_EQ(allow(227 * 1024 + 1), cudaErrorInvalidValue);
  EXPECT_EQ(allow(200'999), cudaSuccess);
  EXPECT_EQ(cudaLaunchKernelEx(&large, write_far_in_shared, array_), cudaErrorInvalidValue);
  EXPECT_EQ(allow(201'000), cudaSuccess);
  EXPECT_EQ(cudaLaunchKernelEx(&large, write_at, array_, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaLaunchKernelEx(&large, write_far_in_shared, array_), cudaSuccess);
  EXPECT_EQ(fetch(), std::vector<int>(threads, 3));
}

void add_to_all(int* array, int term) { array[threadIdx.x] += term; }

TEST_F(Shim, GraphRunsOnlyWhenLaunchedAndKeepsItsArguments) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemsetAsync(array_, 0, threads * sizeof(int), nullptr);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
  const cudaLaunchConfig_t config{1, threads, 0, stream};
  int term = 2;
  cudaLaunchKernelEx(&config, add_to_all, array_, term);
  term = 100;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  EXPECT_EQ(fetch(), std::vector<int>(threads, 0));
  for (int launches = 0; launches < 3; ++launches) cudaGraphLaunch(executable, nullptr);
  EXPECT_EQ(fetch(), std::vector<int>(threads, 6));
  cudaGraphExecDestroy(executable);
}

TEST_F(Shim, CaptureRefusesTheDefaultStreamAllocationsAndWaits) {
  EXPECT_EQ(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeThreadLocal),
            cudaErrorStreamCaptureUnsupported);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  void* memory = nullptr;
  const std::function<cudaError_t()> forbidden[] = {[&] { return cudaMalloc(&memory, 8); },
                                                    [&] { return cudaFree(array_); },
                                                    [&] { return cudaStreamSynchronize(stream); }};
  for (const auto& call : forbidden) {
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
    EXPECT_EQ(call(), cudaErrorStreamCaptureUnsupported);
    EXPECT_EQ(cudaMemsetAsync(array_, 0, 4, stream), cudaErrorStreamCaptureInvalidated);
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(graph, nullptr);
  }
  cudaStreamDestroy(stream);
}

TEST_F(Shim, RefusesWhatCudaRefuses) {
  const auto status = [&](const cudaLaunchConfig_t& config) {
    return cudaLaunchKernelEx(&config, write_at, array_, 0);
  };
  EXPECT_EQ(status({0, 32, 0, nullptr}), cudaErrorInvalidConfiguration);
  EXPECT_EQ(status({1, 1056, 0, nullptr}), cudaErrorInvalidConfiguration);
  EXPECT_EQ(status({1, 32, 49153, nullptr}), cudaErrorInvalidValue);

  std::vector<int> host(threads + 1);
  EXPECT_EQ(cudaMemcpyAsync(array_, host.data(), 4 * host.size(), cudaMemcpyHostToDevice, nullptr),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyAsync(host.data(), array_, 4, cudaMemcpyHostToDevice, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemsetAsync(host.data(), 0, 4, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(array_ + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFreeHost(array_), cudaErrorInvalidValue);
  EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace ani::cuda
