// The portable product on teams of a warp, which Kokkos's host back ends cannot give it.

#include "ani/cuda/backend.cuh"
#include "ani/gpu/portable_product.h"
#include "ani/reference/reference_engine.h"
#include "support/compare.h"
#include "support/random_model.h"
#include "support/structure.h"

namespace ani::test {
namespace {

struct PortableBackend : cuda::Backend<double> {
  using Backend::Backend;
  void multiply(const gpu::Product<double>& product) { gpu::launch_portable_product(*this, product); }
};

TEST(PortableProduct, MatchesTheReferenceEngine) {
  const System molecule = make_system(random_molecule(110, 3, 1, 2.3), 4.5);
  for (ModelShape shape : {ModelShape{}, smooth_shape()}) {
    shape.hidden = {70, 10};
    const Potential potential(random_model(shape));
    gpu::StagedEngine<double, PortableBackend> engine(potential, {}, cuda::Options{});
    EXPECT_TRUE(agree(evaluate(engine, molecule, request_everything(1, 2)),
                      evaluate(*make_reference_engine(potential), molecule, request_everything(1, 2)),
                      Precision::float64));
  }
}

}  // namespace
}  // namespace ani::test
