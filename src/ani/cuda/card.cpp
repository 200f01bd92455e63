#include "ani/cuda/card.h"

namespace ani::cuda {
namespace {

// The runtime remembers a failure until it is read, and other users of the GPU would take it for theirs.
std::string take_error(cudaError_t status) {
  cudaGetLastError();
  return cudaGetErrorString(status);
}

std::string megabytes(std::size_t bytes) { return std::to_string((bytes + 999'999) / 1'000'000) + " MB"; }
std::string release_name(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  const std::string error = take_error(status);

  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw NoUsableGpu("this machine has no NVIDIA driver (run on a GPU node, or install one)");
  if (status == cudaErrorInsufficientDriver) {
    throw NoUsableGpu("the NVIDIA driver supports CUDA " + release_name(driver) + ", but this build uses " +
                      release_name(CUDART_VERSION) + " (update the driver, or build with an older toolkit)");
  }
  throw NoUsableGpu("no GPU is visible: " + error + " (check nvidia-smi and CUDA_VISIBLE_DEVICES)");
}

bool means_no_code(cudaError_t status) {
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorUnsupportedPtxVersion;
}

void copy(cudaStream_t stream, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  check(cudaMemcpyAsync(to, from, bytes, kind, stream),
        kind == cudaMemcpyHostToDevice ? "copy to the GPU" : "copy from the GPU");
}

void clear(cudaStream_t stream, void* device, std::size_t bytes) {
  check(cudaMemsetAsync(device, 0, bytes, stream), "clear memory");
}

// The runtime has no calls for contexts, and the driver's library is not linked.
template <class Argument>
auto driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion(name, &function, CUDART_VERSION, cudaEnableDefault);
#else
  cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  if (function == nullptr) throw NoUsableGpu(std::string("the NVIDIA driver lacks ") + name + " (update it)");
  return reinterpret_cast<int (*)(Argument)>(function);
}

struct Driver {
  int (*get_context)(void**) = driver_function<void**>("cuCtxGetCurrent");
  int (*set_context)(void*) = driver_function<void*>("cuCtxSetCurrent");
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

}  // namespace

OnGpu::OnGpu(int ordinal) {
  driver().get_context(&callers_context_);
  status_ = cudaSetDevice(ordinal);
}

OnGpu::~OnGpu() { driver().set_context(callers_context_); }

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  const char* remedy = status == cudaErrorMemoryAllocation
                           ? ". Use more GPUs or fewer ranks on each, or 'device cpu'"
                           : ". Use 'device cpu', and report this with the output of unittest/gpu/run";
  throw Error(std::string("CUDA failed to ") + action + ": " + take_error(status) + remedy);
}

Card::Card(const Options& options, const void* any_kernel) {
  const int count = count_gpus();
  ordinal_ = options.ordinal.value_or(options.rank_on_node % count);
  check(cudaGetDeviceProperties(&properties_, ordinal_), "describe the GPU");
  if (options.kernel_times != nullptr) timer_.emplace(*options.kernel_times);

  const OnGpu here(ordinal_);
  cudaError_t status = here.status();
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, any_kernel);
  if (status == cudaSuccess) return;
  const std::string error = take_error(status);
  if (means_no_code(status)) {
    const std::string architecture = std::to_string(10 * properties_.major + properties_.minor);
    throw NoUsableGpu("this build has no code for " + name() +
                      " (build again with -D CMAKE_CUDA_ARCHITECTURES=" + architecture + ")");
  }
  throw NoUsableGpu(name() + " cannot be used: " + error + " (see with nvidia-smi what else is using it)");
}

std::string Card::kind() const {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  return properties_.name + (" x" + std::to_string(multiprocessors())) + ", CUDA " + release_name(driver);
}

int Card::architecture(const void* kernel) const {
  const OnGpu here(ordinal_);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "describe a kernel");
  return attributes.ptxVersion;
}

// Engines share their kernels' attributes, so each asks for the same.
void Card::allow_all_shared_memory(const void* kernel) const {
  const OnGpu here(ordinal_);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes()),
        "give a kernel more shared memory");
}

void* Card::allocate(gpu::Place place, std::size_t bytes) const {
  const OnGpu here(ordinal_);
  void* memory = nullptr;
  if (place == gpu::Place::pinned) {
    check(cudaMallocHost(&memory, bytes), ("pin " + megabytes(bytes) + " of host memory").c_str());
  } else if (const cudaError_t status = cudaMalloc(&memory, bytes); status != cudaSuccess) {
    std::size_t free = 0, total = 0;
    cudaMemGetInfo(&free, &total);
    check(status, ("allocate " + megabytes(bytes) + " on " + name() + ", which has " + megabytes(free) +
                   " of " + megabytes(total) + " free")
                      .c_str());
  }
  return memory;
}

// This fails only after an error that has been reported already, or while the process is ending.
void Card::release(gpu::Place place, void* memory) {
  if (is_recording_) return released_.push_back({place, memory});
  const OnGpu here(ordinal_);
  if (place == gpu::Place::pinned) {
    cudaDeviceSynchronize();
    cudaFreeHost(memory);
  } else {
    cudaFree(memory);  // waits by itself
  }
}

void Card::upload(void* device, const void* host, std::size_t bytes) {
  const OnGpu here(ordinal_);
  queue(&copy, device, host, bytes, cudaMemcpyHostToDevice);
}

void Card::download(void* host, const void* device, std::size_t bytes) {
  const OnGpu here(ordinal_);
  queue(&copy, host, device, bytes, cudaMemcpyDeviceToHost);
}

void Card::zero(void* device, std::size_t bytes) {
  const OnGpu here(ordinal_);
  queue(&clear, device, bytes);
}

void Card::wait() {
  const OnGpu here(ordinal_);
  if (is_recording_) replayer_.submit(stream_);
  check(cudaStreamSynchronize(stream_), "run the kernels");
  if (timer_) timer_->add_to_totals();
}

double Card::seconds_for(void* stream, const std::function<void()>& work) const {
  const OnGpu here(ordinal_);
  std::vector<KernelTime> total;
  KernelTimer timer(total);
  timer.start("all", static_cast<cudaStream_t>(stream));
  work();
  timer.stop(static_cast<cudaStream_t>(stream));
  check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "time a step");
  timer.add_to_totals();
  return total.front().seconds;
}

bool Card::is_alive() const {
  const OnGpu here(ordinal_);
  const cudaError_t status = cudaDeviceSynchronize();
  cudaGetLastError();
  return status == cudaSuccess;
}

Card::Recording::~Recording() {
  card_.is_recording_ = false;
  card_.replayer_.discard();
  for (const auto& [place, memory] : std::exchange(card_.released_, {})) card_.release(place, memory);
}

}  // namespace ani::cuda
