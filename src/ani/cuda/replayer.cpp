#include "ani/cuda/replayer.h"

#include <algorithm>
#include <cstddef>

#include "ani/cuda/card.h"

namespace ani::cuda {
namespace {

// Steps with and without output, or with a fast model and a full one, take turns.
constexpr std::size_t most_known = 8;

}  // namespace

void Replayer::submit(cudaStream_t stream) {
  const auto known = std::find_if(known_.begin(), known_.end(),
                                  [&](const Known& other) { return other.signature == signature_; });
  if (known == known_.end()) {
    if (known_.size() == most_known) known_.pop_back();
    known_.push_front({signature_});
    for (const auto& operation : operations_) operation(stream);
  } else {
    known_.splice(known_.begin(), known_, known);
    if (!known->graph) capture(*known);
    check(cudaGraphLaunch(known->graph.get(), stream), "launch a graph");
  }
  discard();
}

void Replayer::discard() {
  signature_.clear();
  operations_.clear();
}

// On a stream of its own, since the caller's may be the default one, which cannot be captured.
void Replayer::capture(Known& known) const {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const Owned<cudaStream_t> owned_stream(stream, cudaStreamDestroy);

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begin a graph");
  try {
    for (const auto& operation : operations_) operation(stream);
  } catch (const Error&) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    cudaGetLastError();
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph), "end a graph");
  const Owned<cudaGraph_t> owned_graph(graph, cudaGraphDestroy);

  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0), "prepare a graph");
  known.graph.reset(executable);
}

}  // namespace ani::cuda
