#include "ani/torch/script_model.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <dlfcn.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/jit/serialization/import.h>
#include <torch/cuda.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "ani/error.h"
#include "ani/torch/plain_execution.h"
#include "ani/torch/script_errors.h"

namespace ani {
namespace {

using torch::jit::Module;

// Without libtorch's C++ backtrace.
std::string message_of(const std::exception& failure) {
  const auto* own = dynamic_cast<const c10::Error*>(&failure);
  return own != nullptr ? own->what_without_backtrace() : failure.what();
}

c10::Device choose_device(const EngineOptions& options) {
  const int cards = options.device == Device::cpu ? 0 : static_cast<int>(torch::cuda::device_count());
  if (cards > 0) return {c10::kCUDA, static_cast<c10::DeviceIndex>(options.rank_on_node % cards)};
  if (options.device != Device::cuda) return c10::kCPU;
  throw Error("libtorch " TORCH_VERSION " was built without CUDA, or sees no GPU: use 'device cpu'");
}

Module read_module(const std::string& archive, c10::Device device) {
  std::istringstream stream(archive);
  try {
    return torch::jit::load(stream, device);
  } catch (const std::exception& failure) {
    throw Error(explain_load_failure(message_of(failure)));
  }
}

bool takes_three_tensors(const c10::FunctionSchema& schema) {
  const std::vector<c10::Argument>& arguments = schema.arguments();  // the first is self
  const auto is_tensor = [](const c10::Argument& a) { return a.type()->kind() == c10::TypeKind::TensorType; };
  const auto is_optional = [](const c10::Argument& a) { return a.default_value().has_value(); };
  return arguments.size() >= 4 && std::all_of(arguments.begin() + 1, arguments.begin() + 4, is_tensor) &&
         std::all_of(arguments.begin() + 4, arguments.end(), is_optional) && schema.returns().size() == 1 &&
         is_tensor(schema.returns()[0]);
}

std::vector<std::string> strings_of(const c10::IValue& value) {
  std::vector<c10::IValue> items;
  if (value.isList()) items = value.toListRef().vec();
  if (value.isTuple()) items = value.toTupleRef().elements().vec();
  std::vector<std::string> strings;
  for (const c10::IValue& item : items) {
    if (!item.isString()) return {};
    strings.push_back(item.toStringRef());
  }
  return strings;
}

// Names every way in which the module breaks the contract, in one message.
EdgeModelTraits read_traits(const Module& module) {
  std::string faults;
  const auto forward = module.find_method("forward");
  if (!forward || !takes_three_tensors(forward->function().getSchema())) {
    faults += "\n  it needs forward(numbers, edge_index, edge_vector), from three tensors to one, but has " +
              (forward ? c10::str(forward->function().getSchema()) : "no forward");
  }

  const auto attribute = [&](const std::string& name, const std::string& kind, auto&& fits) {
    const c10::IValue value = module.attr(name, c10::IValue());
    if (fits(value)) return std::optional(value);
    faults += value.isNone() ? "\n  it has no attribute '" + name + "' (" + kind + ")"
                             : "\n  its attribute '" + name + "' must be " + kind;
    return std::optional<c10::IValue>();
  };
  using Value = const c10::IValue&;
  const auto cutoff = attribute("cutoff", "a float", [](Value v) { return v.isDouble() || v.isInt(); });
  const auto hops = attribute("hops", "an int", [](Value v) { return v.isInt(); });
  const auto elements =
      attribute("elements", "a list of symbols", [](Value v) { return !strings_of(v).empty(); });
  const auto unit =
      attribute("energy_unit", "'eV', 'kcal/mol' or 'hartree'", [](Value v) { return v.isString(); });
  if (!faults.empty()) throw Error("it is TorchScript, but not an edge model:" + faults);
  return {cutoff->toScalar().toDouble(), static_cast<int>(hops->toInt()), strings_of(*elements),
          unit->toStringRef()};
}

// Module::to would convert tensors of integers too, and miss those that are not parameters or buffers.
void convert(const Module& module, c10::ScalarType type) {
  const auto convert_tensor = [type](const c10::IValue& value) {
    if (!value.isTensor() || !value.toTensor().defined()) return false;
    const at::Tensor& tensor = value.toTensor();
    if (tensor.is_floating_point()) tensor.requires_grad_(false).set_data(tensor.to(type));
    return true;
  };
  c10::IValue(module._ivalue()).visit(convert_tensor);
}

class ScriptModel : public EdgeModel {
 public:
  ScriptModel(const std::string& archive, const EngineOptions& options)
      : type_(options.precision == Precision::float64 ? c10::kDouble : c10::kFloat),
        device_(choose_device(options)),
        threads_(options.threads) {
    follow_threads();
    const PlainExecution plain(type_);
    module_ = read_module(archive, device_);
    traits_ = read_traits(module_);
    convert(module_, type_);
    for (Module part : module_.modules()) {
      if (part.type()->hasAttribute("training")) part.setattr("training", false);
    }
  }

  const EdgeModelTraits& traits() const override { return traits_; }

  std::string description() const override { return "libtorch " TORCH_VERSION " (" + device_.str() + ")"; }

  std::size_t memory_bytes() const override {
    std::size_t bytes = 0;
    c10::IValue(module_._ivalue()).visit([&bytes](const c10::IValue& value) {
      if (!value.isTensor() || !value.toTensor().defined()) return false;
      const at::Tensor& tensor = value.toTensor();
      if (tensor.is_cpu() && tensor.has_storage()) bytes += tensor.nbytes();
      return true;
    });
    return bytes;
  }

  EdgeOutput evaluate(const EdgeGraph& graph, bool with_gradients) override {
    follow_threads();
    const PlainExecution plain(type_);
    const c10::AutoGradMode recording(with_gradients);
    try {
      return run(graph, with_gradients);
    } catch (const Error&) {
      throw;
    } catch (const std::exception& failure) {
      throw Error("the module failed: " + message_of(failure));
    }
  }

 private:
  // Never put back: libtorch shares this count with the host's OpenMP loops, and would choose its own.
  void follow_threads() const {
    if (at::get_num_threads() != threads_) at::set_num_threads(threads_);
  }

  // The values of `parts`, one after the other, on the device.
  template <class Value>
  at::Tensor upload(std::initializer_list<const std::vector<Value>*> parts, c10::IntArrayRef shape,
                    c10::ScalarType stored, c10::ScalarType wanted) const {
    const at::Tensor tensor = at::empty(shape, stored);
    auto* next = static_cast<Value*>(tensor.data_ptr());
    for (const std::vector<Value>* part : parts) next = std::copy(part->begin(), part->end(), next);
    return tensor.to(device_, wanted);
  }

  template <class Value>
  static void download(const at::Tensor& tensor, std::vector<Value>& values) {
    const at::Tensor host = tensor.detach().to(c10::kCPU, c10::kDouble).contiguous();
    std::copy_n(static_cast<const Value*>(host.data_ptr()), values.size(), values.begin());
  }

  EdgeOutput run(const EdgeGraph& graph, bool with_gradients) {
    const auto nodes = static_cast<std::int64_t>(graph.numbers.size());
    const auto edges = static_cast<std::int64_t>(graph.vectors.size());
    const at::Tensor numbers = upload({&graph.numbers}, {nodes}, c10::kLong, c10::kLong);
    const at::Tensor index = upload({&graph.centres, &graph.neighbors}, {2, edges}, c10::kLong, c10::kLong);
    const at::Tensor vectors =
        upload({&graph.vectors}, {edges, 3}, c10::kDouble, type_).requires_grad_(with_gradients);

    // The copy lets the module write to its argument.
    const at::Tensor all = module_.forward({numbers, index, vectors.clone()}).toTensor();
    if (!all.is_floating_point() || all.dim() != 1 || all.size(0) != nodes) {
      throw Error(c10::str("the module must return one floating-point energy for each atom, in shape [",
                           nodes, "], but returned ", all.scalar_type(), " in shape ", all.sizes()));
    }
    const at::Tensor energies = all.narrow(0, 0, graph.counted);

    EdgeOutput output{std::vector<double>(graph.counted), std::vector<Vec3<double>>(edges)};
    download(energies, output.energies);
    if (with_gradients && edges > 0 && energies.requires_grad()) {
      const at::Tensor gradients = torch::autograd::grad({energies.sum()}, {vectors}, {}, std::nullopt,
                                                         /*create_graph=*/false, /*allow_unused=*/true)[0];
      if (gradients.defined()) download(gradients, output.gradients);
    }
    return output;
  }

  c10::ScalarType type_;
  c10::Device device_;
  int threads_;
  Module module_;
  EdgeModelTraits traits_;
};

}  // namespace

void load_operators(const std::string& library) {
  // Given a bare name, dlopen would not look in the working folder.
  const std::string path =
      std::filesystem::exists(library) ? std::filesystem::absolute(library).string() : library;
  if (dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    throw Error("cannot load the operators in '" + library + "': " + dlerror());
  }
}

std::unique_ptr<EdgeModel> load_script_model(const std::string& archive, const EngineOptions& options) {
  return std::make_unique<ScriptModel>(archive, options);
}

}  // namespace ani
