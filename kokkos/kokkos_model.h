// A native model whose engines run where Kokkos has put the atoms, and that has the portable engine too.
#pragma once

#include <type_traits>
#include <utility>

#include "ani/startup_check.h"
#include "kokkos_type.h"
#include "model/native_model.h"
#include "portable_engine.h"

namespace ani::kokkos {

template <class Space>
constexpr bool is_gpu = !std::is_same_v<Space, LMPHostType>;

#ifdef KOKKOS_ENABLE_CUDA
constexpr bool gpu_is_cuda = true;
inline void* gpu_stream() { return Kokkos::Cuda().cuda_stream(); }
#else
constexpr bool gpu_is_cuda = false;
inline void* gpu_stream() { return nullptr; }
#endif

// Which engine the options give a style in this execution space.
template <class Space>
struct Placement {
  explicit Placement(const Options& options)
      : on_gpu(is_gpu<Space> && options.device != Device::cpu && options.engine != EngineName::reference),
        is_portable(options.engine == EngineName::portable || (on_gpu && !(gpu_is_cuda && ANI_HAVE_CUDA))) {}

  // Else it works in host memory.
  bool takes_views() const { return on_gpu || (is_portable && !is_gpu<Space>); }

  bool on_gpu, is_portable;
};

template <class Space>
class KokkosModel : public glue::NativeModel {
 public:
  using NativeModel::NativeModel;

  std::unique_ptr<ModelSource> make_another() const override { return std::make_unique<KokkosModel>(lmp()); }

 private:
  EngineChoice engine_for(const Potential& potential, const EngineOptions& asked) const override {
    const Placement<Space> place(options());
    if (place.is_portable) return make_portable(potential, asked, place.on_gpu);
    EngineOptions placed = asked;
    if (place.on_gpu) placed.gpu = Kokkos::device_id();
    if (asked.device == Device::automatic) placed.device = place.on_gpu ? Device::cuda : Device::cpu;
    return NativeModel::engine_for(potential, placed);
  }

  EngineChoice make_portable(const Potential& model, const EngineOptions& asked, bool on_gpu) const {
    if (asked.device == Device::cuda && !(on_gpu && gpu_is_cuda)) {
      throw Error(std::string("'device cuda' cannot be met, since this style runs on Kokkos's ") +
                  Space::name() + " back end. Leave that keyword out");
    }
    auto portable = make_portable_engine(model, asked.precision, on_gpu ? Memory::device : Memory::host);
    check_against_reference(*portable, model, asked.precision);
    return {std::move(portable),
            options().engine == EngineName::tuned ? "this build has no tuned engine for that back end" : ""};
  }
};

}  // namespace ani::kokkos
