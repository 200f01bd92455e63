// Compiled once per instruction set.

#include "engine/pack_functions.h"

#include "ani/cpu/simd/target.h"  // before the kernels

#include "ani/cpu/simd/pack_math.h"

namespace ani::cpu::HWY_NAMESPACE {

template <class Real, Pack<Real> (*function)(const Pack<Real>&)>
Real on_one_number(Real x) {
  Real values[lanes<Real>];
  store(function(Pack<Real>(x)), values);
  return values[0];
}

}  // namespace ani::cpu::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

namespace ani::cpu::HWY_NAMESPACE {

[[maybe_unused]] static const auto& added = test::pack_functions[ANI_INSTRUCTION_SET] = {
    {"exp2", {on_one_number<float, exp2>, on_one_number<double, exp2>}},
    {"log2", {on_one_number<float, log2>, on_one_number<double, log2>}},
    {"cos", {on_one_number<float, cos>, on_one_number<double, cos>}},
    {"sin", {on_one_number<float, sin>, on_one_number<double, sin>}},
    {"erf", {on_one_number<float, erf>, on_one_number<double, erf>}}};

}  // namespace ani::cpu::HWY_NAMESPACE
