#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "allocations.h"
#include "cuda_runtime.h"
#include "emulator.h"
#include "grid.h"
#include "streams.h"

namespace emulated {
namespace {

// The limits of every card from compute capability 7.0 on.
constexpr unsigned max_block_threads = 1024;
constexpr unsigned max_grid_blocks = 0x7fffffff;
constexpr std::size_t max_argument_bytes = 4096;
constexpr std::size_t unasked_shared_bytes = 48 << 10;

int current_gpu = 0;
cudaError_t last_error = cudaSuccess;
std::map<std::pair<int, const void*>, std::size_t> allowed_shared_bytes;  // by GPU and kernel

int visible_gpus() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr && (*visible == '\0' || std::string_view(visible) == "-1") ? 0 : machine().gpus;
}

cudaError_t allocate_into(void** memory, int place, std::size_t bytes) {
  if (const cudaError_t refusal = refuse_during_capture()) return refusal;
  ++counts().allocations;
  *memory = bytes == 0 ? nullptr : allocate(place, bytes);
  return bytes > 0 && *memory == nullptr ? fail(cudaErrorMemoryAllocation) : cudaSuccess;
}

// CUDA copies pageable memory aside at once, but reads pinned memory when the copy's turn comes. A graph
// keeps only the addresses.
cudaError_t upload(void* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  if (is_capturing(stream)) return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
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
  const cudaError_t status = enqueue(stream, [=] {
    counts().bytes_downloaded += bytes;
    std::memcpy(to, from, bytes);
  });
  return status != cudaSuccess || place_of(to, bytes) == pinned ? status : cudaStreamSynchronize(stream);
}

}  // namespace

cudaError_t fail(cudaError_t status) { return last_error = status; }

double& clock_seconds() {
  static double seconds = 0;
  return seconds;
}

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

cudaError_t launch(const cudaLaunchConfig_t& launch, const void* kernel, std::size_t argument_bytes,
                   std::function<void()> thread) {
  if (!machine().has_code) return fail(cudaErrorNoKernelImageForDevice);
  if (launch.gridDim.x == 0 || launch.gridDim.x > max_grid_blocks || launch.blockDim.x == 0 ||
      launch.blockDim.x > max_block_threads) {
    return fail(cudaErrorInvalidConfiguration);
  }
  const auto allowed = allowed_shared_bytes.find({current_gpu, kernel});
  const std::size_t shared_bytes =
      allowed == allowed_shared_bytes.end() ? unasked_shared_bytes : allowed->second;
  if (machine().defect == Defect::too_few_registers && launch.blockDim.x > 128) {
    return fail(cudaErrorLaunchOutOfResources);
  }
  if (launch.dynamicSmemBytes > shared_bytes || argument_bytes > max_argument_bytes) {
    return fail(cudaErrorInvalidValue);
  }
  return enqueue(launch.stream, [launch, thread = std::move(thread)] {
    ++counts().kernels;
    run_grid(launch, thread);
  });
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
    case cudaErrorIllegalAddress:
      return "an illegal memory access was encountered";
    case cudaErrorLaunchOutOfResources:
      return "too many resources requested for launch";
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
  *properties = {"emulated on the CPU", machine().architecture / 10, machine().architecture % 10,
                 machine().multiprocessors, machine().shared_bytes};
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

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  if (kernel == nullptr) return fail(cudaErrorInvalidDeviceFunction);
  attributes->ptxVersion = machine().architecture;
  return machine().has_code ? cudaSuccess : fail(cudaErrorNoKernelImageForDevice);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  if (kernel == nullptr) return fail(cudaErrorInvalidDeviceFunction);
  if (bytes < 0 || static_cast<std::size_t>(bytes) > machine().shared_bytes)
    return fail(cudaErrorInvalidValue);
  allowed_shared_bytes[{current_gpu, kernel}] = bytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (device_bytes_in_use() + bytes > machine().memory_bytes) return fail(cudaErrorMemoryAllocation);
  return allocate_into(memory, current_gpu, bytes);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) { return allocate_into(memory, pinned, bytes); }

cudaError_t cudaFree(void* memory) {
  if (memory == nullptr) return cudaSuccess;
  if (const cudaError_t refusal = refuse_during_capture()) return refusal;
  cudaDeviceSynchronize();
  return place_of(memory, 1) >= 0 && release(memory) ? cudaSuccess : fail(cudaErrorInvalidValue);
}

cudaError_t cudaFreeHost(void* memory) {
  if (const cudaError_t refusal = refuse_during_capture()) return refusal;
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
