// Stands in for CUDA's header of this name, so that a host compiler takes the engine's sources as they are.
// It has what the project uses and no more. emulator.h says what is checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <tuple>
#include <type_traits>

#define CUDART_VERSION 13000
#define __global__
#define __device__
#define __shared__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInsufficientDriver = 35,
  cudaErrorDevicesUnavailable = 46,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNoKernelImageForDevice = 209,
  cudaErrorUnsupportedPtxVersion = 222,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorIllegalState = 401,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchOutOfResources = 701,
  cudaErrorStreamCaptureUnsupported = 900,
  cudaErrorStreamCaptureInvalidated = 901
};

enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8 };
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal = 1 };
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEnableDefault = 0;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
using cudaGraph_t = struct CUgraph_st*;
using cudaGraphExec_t = struct CUgraphExec_st*;

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

struct cudaDeviceProp {
  char name[256];
  int major, minor;
  int multiProcessorCount;
  std::size_t sharedMemPerBlockOptin;
};

struct cudaFuncAttributes {
  int ptxVersion;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int bytes);

cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);

namespace emulated {

cudaError_t launch(const cudaLaunchConfig_t& launch, const void* kernel, std::size_t argument_bytes,
                   std::function<void()> thread);
void check_pointers_in(const void* argument, std::size_t bytes);

template <class Argument>
void check_argument(Argument argument) {
  static_assert(std::is_trivially_copyable_v<Argument>, "a kernel's arguments are copied as bytes");
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&argument);
#endif
  check_pointers_in(&argument, sizeof(argument));
}

// Waits for the whole warp, and returns what each of its lanes brought.
const std::uint64_t* exchange(unsigned mask, std::uint64_t bits);

template <class Value>
Value shuffle(unsigned mask, Value value, unsigned lane) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(value));
  std::memcpy(&value, &exchange(mask, bits)[lane % 32], sizeof(value));
  return value;
}

}  // namespace emulated

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* launch, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  (emulated::check_argument<Parameters>(arguments), ...);
  return emulated::launch(
      *launch, reinterpret_cast<const void*>(kernel), (sizeof(Parameters) + ... + 0),
      [kernel, copies = std::tuple<Parameters...>(arguments...)] { std::apply(kernel, copies); });
}

// Device code.

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

void __syncthreads();
unsigned __ballot_sync(unsigned mask, bool flag);
inline void __syncwarp() { emulated::exchange(0xffffffff, 0); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }

template <class Value>
Value __shfl_sync(unsigned mask, Value value, int lane) {
  return emulated::shuffle(mask, value, lane);
}

template <class Value>
Value __shfl_xor_sync(unsigned mask, Value value, int lanes) {
  return emulated::shuffle(mask, value, threadIdx.x ^ lanes);
}

template <class Value>
Value __shfl_up_sync(unsigned mask, Value value, unsigned distance) {
  return emulated::shuffle(mask, value, threadIdx.x % 32 < distance ? threadIdx.x : threadIdx.x - distance);
}

// Fibres give way only at barriers and shuffles, so plain updates are atomic.
using CudaWord [[gnu::may_alias]] = unsigned long long;

inline CudaWord atomicAdd(CudaWord* at, CudaWord value) { return (*at += value) - value; }

inline CudaWord atomicOr(CudaWord* at, CudaWord value) {
  const CudaWord old = *at;
  *at = old | value;
  return old;
}

inline CudaWord atomicMax(CudaWord* at, CudaWord value) {
  const CudaWord old = *at;
  *at = old < value ? value : old;
  return old;
}
