#include "streams.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "allocations.h"
#include "emulator.h"

struct CUgraph_st {
  std::vector<emulated::Work> nodes;
  bool is_spoiled = false;
};

struct CUgraphExec_st {
  std::vector<emulated::Work> nodes;
};

struct CUstream_st {
  std::vector<emulated::Work> queue;
  CUgraph_st* capture = nullptr;
};

struct CUevent_st {
  bool is_queued = false;
  std::optional<double> seconds;
};

namespace emulated {
namespace {

constexpr double submission_seconds = 4e-6;

CUstream_st default_stream;
std::map<cudaStream_t, CUstream_st*> streams{{nullptr, &default_stream}};

CUstream_st* find(cudaStream_t stream) {
  const auto found = streams.find(stream);
  return found == streams.end() ? nullptr : found->second;
}

cudaError_t run(CUstream_st& stream) {
  if (!stream.queue.empty()) {
    const DeviceAccess access;
    for (const Work& work : std::exchange(stream.queue, {})) {
      clock_seconds() += submission_seconds;
      if (!machine().is_ruined) work();
    }
  }
  return machine().is_ruined ? fail(cudaErrorIllegalAddress) : cudaSuccess;
}

}  // namespace

cudaError_t enqueue(cudaStream_t handle, Work work) {
  CUstream_st* stream = find(handle);
  if (stream == nullptr) return fail(cudaErrorInvalidResourceHandle);
  if (machine().is_ruined) return fail(cudaErrorIllegalAddress);
  if (stream->capture != nullptr && stream->capture->is_spoiled)
    return fail(cudaErrorStreamCaptureInvalidated);
  counts().submissions += stream->capture == nullptr ? 1 : 0;
  (stream->capture != nullptr ? stream->capture->nodes : stream->queue).push_back(std::move(work));
  return cudaSuccess;
}

bool is_capturing(cudaStream_t stream) { return find(stream) != nullptr && find(stream)->capture != nullptr; }

cudaError_t refuse_during_capture() {
  cudaError_t status = cudaSuccess;
  for (const auto& [handle, stream] : streams) {
    if (stream->capture == nullptr) continue;
    stream->capture->is_spoiled = true;
    status = fail(cudaErrorStreamCaptureUnsupported);
  }
  return status;
}

}  // namespace emulated

using namespace emulated;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (flags != cudaStreamNonBlocking) fault("only streams that ignore the default stream are emulated");
  *stream = new CUstream_st;
  streams[*stream] = *stream;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr || find(stream) == nullptr) return fail(cudaErrorInvalidResourceHandle);
  if (is_capturing(stream)) fault("a stream was destroyed during its capture");
  run(*stream);
  streams.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (find(stream) == nullptr) return fail(cudaErrorInvalidResourceHandle);
  if (const cudaError_t refusal = refuse_during_capture()) return refusal;
  ++counts().waits;
  return run(*find(stream));
}

cudaError_t cudaDeviceSynchronize() {
  cudaError_t status = refuse_during_capture();
  if (status != cudaSuccess) return status;
  ++counts().waits;
  for (const auto& [handle, stream] : streams) status = run(*stream);
  return status;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (stream == nullptr) return fail(cudaErrorStreamCaptureUnsupported);
  if (find(stream) == nullptr) return fail(cudaErrorInvalidResourceHandle);
  if (is_capturing(stream)) return fail(cudaErrorIllegalState);
  stream->capture = new CUgraph_st;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (!is_capturing(stream)) return fail(cudaErrorIllegalState);
  *graph = std::exchange(stream->capture, nullptr);
  if (!(*graph)->is_spoiled) return cudaSuccess;
  delete std::exchange(*graph, nullptr);
  return fail(cudaErrorStreamCaptureInvalidated);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  if (graph == nullptr) return fail(cudaErrorInvalidValue);
  ++counts().graphs_made;
  *executable = new CUgraphExec_st{graph->nodes};
  if (machine().defect == Defect::lost_graph_node) (*executable)->nodes.pop_back();
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  if (executable == nullptr) return fail(cudaErrorInvalidValue);
  return enqueue(stream, [nodes = executable->nodes] {
    for (const Work& node : nodes) node();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return graph == nullptr ? fail(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete executable;
  return executable == nullptr ? fail(cudaErrorInvalidValue) : cudaSuccess;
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
  if (is_capturing(stream)) fault("events in graphs are not emulated");
  event->is_queued = true;
  return enqueue(stream, [event] { *event = {false, clock_seconds()}; });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (start->is_queued || stop->is_queued) return cudaErrorNotReady;
  if (!start->seconds || !stop->seconds) return fail(cudaErrorInvalidResourceHandle);
  *milliseconds = static_cast<float>(1e3 * (*stop->seconds - *start->seconds));
  return cudaSuccess;
}
