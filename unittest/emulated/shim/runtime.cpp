#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "allocations.h"
#include "cuda_runtime.h"
#include "emulator.h"
#include "grid.h"

struct CUstream_st {};

struct CUevent_st {
  bool is_queued = false;
  std::optional<std::chrono::steady_clock::time_point> time;
};

namespace emulated {
namespace {

// The limits of every card from compute capability 7.0 on.
constexpr unsigned max_block_threads = 1024;
constexpr unsigned max_grid_blocks = 0x7fffffff;
constexpr std::size_t max_argument_bytes = 4096;

int current_gpu = 0;
cudaError_t last_error = cudaSuccess;
std::map<cudaStream_t, std::vector<std::function<void()>>> queues{{nullptr, {}}};

cudaError_t fail(cudaError_t status) { return last_error = status; }

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  const auto queue = queues.find(stream);
  if (queue == queues.end()) return fail(cudaErrorInvalidResourceHandle);
  queue->second.push_back(std::move(work));
  return cudaSuccess;
}

void run(std::vector<std::function<void()>>& queue) {
  if (queue.empty()) return;
  const DeviceAccess access;
  for (const auto& work : std::exchange(queue, {})) work();
}

int visible_gpus() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr && (*visible == '\0' || std::string_view(visible) == "-1") ? 0 : machine().gpus;
}

cudaError_t allocate_into(void** memory, int place, std::size_t bytes) {
  ++counts().allocations;
  *memory = bytes == 0 ? nullptr : allocate(place, bytes);
  return bytes > 0 && *memory == nullptr ? fail(cudaErrorMemoryAllocation) : cudaSuccess;
}

// CUDA copies pageable memory aside at once, but reads pinned memory when the copy's turn comes.
cudaError_t upload(void* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  const bool is_pinned = place_of(from, bytes) == pinned;
  (is_pinned ? counts().pinned_bytes_uploaded : counts().pageable_bytes_uploaded) += bytes;
  const bool is_lost = machine().loses_large_uploads && !is_pinned && bytes > 4096;
  return enqueue(stream, [=, queued = std::vector<char>(from, from + bytes)] {
    if (is_pinned && (place_of(from, bytes) != pinned || std::memcmp(from, queued.data(), bytes) != 0)) {
      fault("pinned memory changed before a queued copy had read it");
    }
    is_lost ? std::memset(to, 0, bytes) : std::memcpy(to, queued.data(), bytes);
  });
}

// A copy to pageable memory makes the host wait.
cudaError_t download(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  counts().bytes_downloaded += bytes;
  const cudaError_t status = enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  return status != cudaSuccess || place_of(to, bytes) == pinned ? status : cudaStreamSynchronize(stream);
}

}  // namespace

Machine& machine() {
  static Machine machine;
  return machine;
}

Counts& counts() {
  static Counts counts;
  return counts;
}

void fault(const std::string& message) {
  std::fprintf(stderr, "emulated GPU: %s\n", message.c_str());
  std::abort();
}

void check_pointers_in(const void* argument, std::size_t bytes) {
  for (std::size_t offset = 0, word = 0; offset + sizeof(word) <= bytes; offset += sizeof(word)) {
    std::memcpy(&word, static_cast<const char*>(argument) + offset, sizeof(word));
    check_reachable(word, current_gpu);
  }
}

cudaError_t launch(const cudaLaunchConfig_t& launch, std::size_t argument_bytes,
                   std::function<void()> thread) {
  if (!machine().has_code) return fail(cudaErrorNoKernelImageForDevice);
  if (launch.gridDim.x == 0 || launch.gridDim.x > max_grid_blocks || launch.blockDim.x == 0 ||
      launch.blockDim.x > max_block_threads) {
    return fail(cudaErrorInvalidConfiguration);
  }
  if (launch.dynamicSmemBytes > shared_memory_bytes || argument_bytes > max_argument_bytes) {
    return fail(cudaErrorInvalidValue);
  }
  return enqueue(launch.stream, [launch, thread = std::move(thread)] { run_grid(launch, thread); });
}

}  // namespace emulated

using namespace emulated;

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaSuccess:
      return "no error";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorNoDevice:
      return "no CUDA-capable device is detected";
    case cudaErrorDevicesUnavailable:
      return "CUDA-capable device(s) is/are busy or unavailable";
    default:
      return "invalid use of the emulated runtime";
  }
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (machine().driver_version < CUDART_VERSION) return fail(cudaErrorInsufficientDriver);
  *count = visible_gpus();
  return *count == 0 ? fail(cudaErrorNoDevice) : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (device < 0 || device >= visible_gpus()) return fail(cudaErrorInvalidDevice);
  *properties = {"emulated on the CPU", 9, 0};
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_gpu;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= visible_gpus()) return fail(cudaErrorInvalidDevice);
  if (machine().is_taken) return fail(cudaErrorDevicesUnavailable);
  current_gpu = device;
  counts().gpus_opened |= 1U << device;
  return cudaSuccess;
}

// A context stands for its GPU's number.
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/) {
  const auto get_context = [](void** context) {
    *context = reinterpret_cast<void*>(std::intptr_t{current_gpu});
    return 0;
  };
  const auto set_context = [](void* context) {
    current_gpu = static_cast<int>(reinterpret_cast<std::intptr_t>(context));
    return 0;
  };
  const std::map<std::string_view, void*> functions{
      {"cuCtxGetCurrent", reinterpret_cast<void*>(+get_context)},
      {"cuCtxSetCurrent", reinterpret_cast<void*>(+set_context)}};
  *function = functions.at(name);
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* kernel) {
  if (kernel == nullptr) return fail(cudaErrorInvalidDeviceFunction);
  return machine().has_code ? cudaSuccess : fail(cudaErrorNoKernelImageForDevice);
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (device_bytes_in_use() + bytes > machine().memory_bytes) return fail(cudaErrorMemoryAllocation);
  return allocate_into(memory, current_gpu, bytes);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) { return allocate_into(memory, pinned, bytes); }

cudaError_t cudaFree(void* memory) {
  if (memory == nullptr) return cudaSuccess;
  cudaDeviceSynchronize();
  return place_of(memory, 1) >= 0 && release(memory) ? cudaSuccess : fail(cudaErrorInvalidValue);
}

cudaError_t cudaFreeHost(void* memory) {
  return place_of(memory, 1) == pinned && release(memory) ? cudaSuccess : fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = machine().memory_bytes;
  *free = *total - device_bytes_in_use();
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (bytes == 0) return cudaSuccess;
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  const void* host = is_upload ? from : to;
  if (host == nullptr || place_of(host, 1) >= 0 || place_of(host, 1) != place_of(host, bytes) ||
      place_of(is_upload ? to : from, bytes) < 0) {
    return fail(cudaErrorInvalidValue);
  }
  return is_upload ? upload(to, static_cast<const char*>(from), bytes, stream)
                   : download(to, from, bytes, stream);
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  if (place_of(memory, bytes) < 0) return fail(cudaErrorInvalidValue);
  return enqueue(stream, [=] { std::memset(memory, value, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (flags != cudaStreamNonBlocking) fault("only streams that ignore the default stream are emulated");
  *stream = new CUstream_st;
  queues[*stream];
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr || queues.count(stream) == 0) return fail(cudaErrorInvalidResourceHandle);
  run(queues[stream]);
  queues.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (queues.count(stream) == 0) return fail(cudaErrorInvalidResourceHandle);
  ++counts().waits;
  run(queues[stream]);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  ++counts().waits;
  for (auto& [stream, queue] : queues) run(queue);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event->is_queued) cudaDeviceSynchronize();
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->is_queued = true;
  return enqueue(stream, [event] { *event = {false, std::chrono::steady_clock::now()}; });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (start->is_queued || stop->is_queued) return cudaErrorNotReady;
  if (!start->time || !stop->time) return fail(cudaErrorInvalidResourceHandle);
  *milliseconds = std::chrono::duration<float, std::milli>(*stop->time - *start->time).count();
  return cudaSuccess;
}
