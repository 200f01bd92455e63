// The short cuts that only the SIMD kernels take, against the reference engine on each instruction set.

#include <algorithm>
#include <cmath>
#include <limits>

#include "ani/cpu/cpu_engine.h"
#include "ani/cpu/power_fit.h"
#include "ani/reference/reference_engine.h"
#include "engine/pack_functions.h"
#include "support/compare.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {
namespace {

// Calls check(found, expected, precision) for every engine that this processor runs.
template <class Check>
void for_each_engine(const std::shared_ptr<Model>& model, const Structure& structure, Check check) {
  const Potential potential(model);
  const System system = make_system(structure, model->cutoff() + 1);
  const Request request = request_everything(0, model->member_count());
  const Evaluation expected = evaluate(*make_reference_engine(potential), system, request);
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    if (!set.is_supported) continue;
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      SCOPED_TRACE(set.name + (precision == Precision::float32 ? ", single" : ", double"));
      check(evaluate(*make_cpu_engine(potential, precision, 1, set), system, request), expected, precision);
    }
  }
}

void expect_agreement(const Evaluation& found, const Evaluation& expected, Precision precision) {
  EXPECT_TRUE(agree(found, expected, precision));
}

struct Range {
  const char* function;
  long double (*exact)(long double);
  double from, to;
  double least_size;  // the error is relative to the value, or to this if that is larger
};

// In units of the type's epsilon. It is NaN if any value is.
template <class Real>
double largest_error(Real (*function)(Real), const Range& range) {
  constexpr int points = 4999;
  std::vector<double> errors;
  for (int point = 0; point <= points; ++point) {
    const auto x = static_cast<Real>(range.from + (range.to - range.from) * point / points);
    const long double exact = range.exact(x);
    errors.push_back(static_cast<double>((function(x) - exact) /
                                         std::max<long double>(std::abs(exact), range.least_size)));
  }
  return largest(errors) / std::numeric_limits<Real>::epsilon();
}

TEST(CpuKernels, PolynomialsAreGoodToAFewRoundings) {
  const Range ranges[] = {{"exp2", exp2l, -120, 120, 0},  {"log2", log2l, 0.5, 2, 1},
                          {"log2", log2l, 1e-30, 100, 1}, {"cos", cosl, 0, M_PI, 1},
                          {"sin", sinl, 0, M_PI, 1},      {"erf", erfl, -7, 7, 1},
                          {"erf", erfl, 7, 1e4, 1}};
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    if (!set.is_supported || set.matrix_unit != nullptr) continue;
    for (const Range& range : ranges) {
      SCOPED_TRACE(set.name + ", " + range.function);
      const PackFunction& function = pack_functions.at(set.key).at(range.function);
      EXPECT_LT(largest_error(function.in_single, range), 4);
      EXPECT_LT(largest_error(function.in_double, range), 4);
    }
  }
}

TEST(CpuKernels, TakeAnyZetaWithOrWithoutAFit) {
  EXPECT_FALSE(cpu::fit_section_power(14.1, 1e-14).empty());
  EXPECT_TRUE(cpu::fit_section_power(2.5, 1e-7).empty());
  EXPECT_TRUE(cpu::fit_section_power(300, 1e-7).empty());  // one would fit, but overflow in single precision
  for (const float zeta : {1.0F, 2.5F, 8.0F, 14.1F, 32.0F, 64.0F, 75.0F, 100.0F}) {
    SCOPED_TRACE(zeta);
    const std::shared_ptr<Model> model = random_model(ModelShape{2, 1});
    model->angular.zeta = zeta;
    for_each_engine(model, random_molecule(27, 2, 1, 1.5), expect_agreement);
  }
}

TEST(CpuKernels, TakeRunsOfEveryLength) {
  for (const int shifts : {4, 8, 12, 24}) {
    for (const float eta : {2.0F, 12.5F, 40.0F, 150.0F}) {
      SCOPED_TRACE(testing::Message() << shifts << " shifts, eta " << eta);
      const std::shared_ptr<Model> model = random_model(ModelShape{2, 1, shifts, shifts, 2});
      model->radial.eta = model->angular.eta = eta;
      for_each_engine(model, random_molecule(20, 2, 2, 1.5), expect_agreement);
    }
  }
}

TEST(CpuKernels, MissNoEdgeWhereSinglePrecisionCannotTellAtomsApart) {
  for (const double distance : {1e6, 3e7, 1e9}) {
    SCOPED_TRACE(distance);
    Structure molecule = random_molecule(64, 3, 3);
    molecule.elements[5] = no_element;
    for (Vec3<double>& position : molecule.positions) position += {distance, -distance, 0.5};
    for_each_engine(random_model(ModelShape{}), molecule,
                    [](const auto& found, const auto& expected, auto precision) {
                      expect_agreement(found, expected, precision);
                      EXPECT_FALSE(found.status.collapsed_pair);
                    });
  }
}

// Lanes of one batch hold different centres, and an idle lane points at the edges of yet another.
TEST(CpuKernels, BlameOnlyTheCentresThatAreBad) {
  Structure atoms = random_molecule(60, 1, 4);
  for (const double x : {50.0, 50.0, 51.0}) {
    atoms.positions.push_back({x, 0, 0});
    atoms.elements.push_back(0);
  }
  for_each_engine(random_model(ModelShape{1, 1}), atoms, [](const auto& found, const auto&, auto) {
    EXPECT_EQ(found.status.bad_atom, 60);
    EXPECT_EQ(found.status.collapsed_pair, (std::array{60, 61}));
  });
}

TEST(CpuKernels, SumForcesTooLargeForTheQuickWay) {
  const std::shared_ptr<Model> model = random_model(ModelShape{1, 1});
  const Structure pair{{{0, 0, 0}, {0.7, 0.8, 0}}, {0, 0}};
  const Evaluation usual =
      evaluate(*make_reference_engine(Potential(model)), make_system(pair, 5), Request{});
  for (float& weight : model->members[0][0].back().weights)
    weight *= static_cast<float>(2e6 / usual.forces[1]);
  for_each_engine(model, pair, [](const auto& found, const auto& expected, auto precision) {
    EXPECT_NEAR(expected.forces[1], 2e6, 1);
    expect_agreement(found, expected, precision);
  });
}

TEST(CpuKernels, TellElementsApartBeyondThirtyTwo) {
  Structure molecule = random_molecule(40, 33, 5);
  molecule.elements[10] = 0;
  molecule.elements[11] = 32;
  for_each_engine(random_model(ModelShape{33, 1, 2, 1, 1, {3}}), molecule, expect_agreement);
}

}  // namespace
}  // namespace ani::test
