// The kernels' entry point. This file is compiled once per instruction set, each with its own
// ANI_MAKE_KERNELS.

#include "ani/cpu/simd/target.h"  // first

#include "ani/cpu/simd/dispersion.h"
#include "ani/cpu/simd/worker.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class SimdKernels : public Kernels {
 public:
  explicit SimdKernels(const Potential& potential) : potential_(potential) {
    for (const Member& member : potential.model().members) {
      for (const Network& network : member) networks_.emplace_back(potential.model(), network);
    }
  }

  std::unique_ptr<Worker> make_worker() override {
    return std::make_unique<SimdWorker<Real>>(potential_, networks_);
  }

  std::unique_ptr<DispersionKernels> make_dispersion() override {
    return std::make_unique<SimdDispersion<Real>>(potential_.model());
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = 0;
    for (const PackedNetwork<Real>& network : networks_) bytes += network.memory_bytes();
    return bytes;
  }

 private:
  const Potential& potential_;
  PackedNetworks<Real> networks_;
};

}  // namespace ani::cpu::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

namespace ani::cpu {

std::unique_ptr<Kernels> ANI_MAKE_KERNELS(const Potential& potential, Precision precision) {
  if (precision == Precision::float32) return std::make_unique<HWY_NAMESPACE::SimdKernels<float>>(potential);
  return std::make_unique<HWY_NAMESPACE::SimdKernels<double>>(potential);
}

}  // namespace ani::cpu
