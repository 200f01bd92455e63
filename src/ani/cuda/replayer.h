#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace ani::cuda {

// Submits recorded work, and from its second time on as one graph. Work counts as the same only if every byte
// of every argument is, so a graph cannot outlive a pointer, a count or a request that it was made for.
class Replayer {
 public:
  // The work is operation(stream, arguments...). It must neither allocate nor wait.
  template <class Operation, class... Arguments>
  void record(Operation operation, const Arguments&... arguments) {
    sign(operation);
    (sign(arguments), ...);
    operations_.emplace_back([=](cudaStream_t stream) { operation(stream, arguments...); });
  }

  void submit(cudaStream_t stream);
  void discard();

 private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

  struct Known {
    std::string signature;
    Owned<cudaGraphExec_t> graph{nullptr, cudaGraphExecDestroy};
  };

  template <class Value>
  void sign(Value value) {
    static_assert(std::is_trivially_copyable_v<Value>);
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&value);  // stray bytes there would cost a replay, though never a wrong one
#endif
    signature_.append(reinterpret_cast<const char*>(&value), sizeof(value));
  }

  void capture(Known& known) const;

  std::string signature_;
  std::vector<std::function<void(cudaStream_t)>> operations_;
  std::list<Known> known_;  // the latest first
};

}  // namespace ani::cuda
