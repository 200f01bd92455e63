// Part of script_model.cpp, since libtorch's headers are too costly to compile twice.
#pragma once

#include <ATen/Context.h>
#include <c10/core/DefaultDtype.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/codegen/fuser/interface.h>
#include <torch/csrc/jit/passes/tensorexpr_fuser.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/version.h>

#include <functional>
#include <vector>

namespace ani {

// While one exists, libtorch runs each operator as it is written, in full precision, forward and backward.
// The settings belong to the process, which may hold other users of libtorch, so all are put back.
class PlainExecution {
 public:
  explicit PlainExecution(c10::ScalarType type) {
    namespace jit = torch::jit;
    set(jit::getGraphExecutorOptimize(), false, jit::setGraphExecutorOptimize);
    // With profiling on, graphs are rewritten even without the optimiser.
    set(jit::getProfilingMode().load(), false, [](bool on) { jit::getProfilingMode() = on; });
    set(jit::tensorExprFuserEnabled(), false, jit::setTensorExprFuserEnabled);
    set(jit::canFuseOnCPU(), false, jit::overrideCanFuseOnCPU);
    set(jit::canFuseOnGPU(), false, jit::overrideCanFuseOnGPU);

    // Both libraries may round to TF32 or bfloat16, and both generate code at run time.
    set(context().userEnabledCuDNN(), false, [](bool on) { context().setUserEnabledCuDNN(on); });
    set(context().userEnabledMkldnn(), false, [](bool on) { context().setUserEnabledMkldnn(on); });
    forbid_tf32_products();

    // For tensors that the module makes with no dtype.
    set(c10::get_default_dtype(), c10::scalarTypeToTypeMeta(type), c10::set_default_dtype);
  }

  PlainExecution(const PlainExecution&) = delete;
  PlainExecution& operator=(const PlainExecution&) = delete;

  ~PlainExecution() {
    for (const auto& undo : undos_) undo();
  }

 private:
  static at::Context& context() { return at::globalContext(); }

  template <class Value, class Setter>
  void set(Value found, Value wanted, Setter setter) {
    if (found == wanted) return;
    setter(wanted);
    undos_.emplace_back([=] { setter(found); });
  }

  void forbid_tf32_products() {
#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR == 8
    set(context().float32MatmulPrecision(), at::Float32MatmulPrecision::HIGHEST,
        [](at::Float32MatmulPrecision precision) { context().setFloat32MatmulPrecision(precision); });
#else
#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR == 9
    const std::string cuda = "cuda", product = "matmul", tf32 = "tf32", ieee = "ieee";
#else
    const auto cuda = at::Float32Backend::CUDA;
    const auto product = at::Float32Op::MATMUL;
    const auto tf32 = at::Float32Precision::TF32, ieee = at::Float32Precision::IEEE;
#endif
    if (context().float32Precision(cuda, product) != tf32) return;
    set(tf32, ieee, [=](const auto& precision) { context().setFloat32Precision(cuda, product, precision); });
#endif
  }

  c10::InferenceMode no_inference_mode_{false};
  std::vector<std::function<void()>> undos_;
};

}  // namespace ani
