// The kernels' entry point. This file is compiled once per instruction set, each with its own
// ANI_MAKE_KERNELS.

#include "ani/cpu/simd/target.h"  // first

#include "ani/cpu/simd/dispersion.h"
#include "ani/cpu/simd/worker.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real>
class SimdKernels : public Kernels {
 public:
  SimdKernels(const Potential& potential, const MatrixUnit* unit)
      : potential_(potential), weights_(potential.model(), unit) {}

  ChunkShape chunk_shape() const override { return weights_.chunk_shape(); }

  std::unique_ptr<Worker> make_worker() override {
    return std::make_unique<SimdWorker<Real>>(potential_, weights_);
  }

  std::unique_ptr<DispersionKernels> make_dispersion() override {
    return std::make_unique<SimdDispersion<Real>>(potential_.model());
  }

  std::size_t memory_bytes() const override { return weights_.memory_bytes(); }

 private:
  const Potential& potential_;
  EnsembleWeights<Real> weights_;
};

}  // namespace ani::cpu::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

namespace ani::cpu {

std::unique_ptr<Kernels> ANI_MAKE_KERNELS(const Potential& potential, Precision precision,
                                          const MatrixUnit* unit) {
  if (precision == Precision::float32)
    return std::make_unique<HWY_NAMESPACE::SimdKernels<float>>(potential, unit);
  return std::make_unique<HWY_NAMESPACE::SimdKernels<double>>(potential, nullptr);
}

}  // namespace ani::cpu
