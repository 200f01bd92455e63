// The boundary as the engine for edge models keeps it, on a model that needs no libtorch.

#include <limits>

#include "ani/torch/edge_engine.h"
#include "support/compare.h"

namespace ani::test {
namespace {

// Each edge adds x^2 to its centre, in kcal/mol. Like a model that masks its input, it ignores y and z.
class SquareModel : public EdgeModel {
 public:
  const EdgeModelTraits& traits() const override { return traits_; }
  std::string description() const override { return "squares"; }
  std::size_t memory_bytes() const override { return 123; }

  EdgeOutput evaluate(const EdgeGraph& graph, bool /*with_gradients*/) override {
    EdgeOutput output{std::vector<double>(graph.counted), {}};
    for (std::size_t edge = 0; edge < graph.vectors.size(); ++edge) {
      const double x = graph.centres[edge] < graph.counted ? graph.vectors[edge].x : 0;
      if (x != 0) output.energies[graph.centres[edge]] += x * x;
      output.gradients.push_back({2 * x, 0, 0});
    }
    return output;
  }

 private:
  EdgeModelTraits traits_{3, 1, {"H"}, "kcal/mol"};
};

class EdgeEngine : public testing::Test {
 protected:
  // Centre 0 has no neighbour, and centre 1 lists the ghost 2.
  Evaluation run(const Request& request) {
    return evaluate(*engine_, Cluster(positions_, {0, 0, 0}, {0}, {{}, {2}}).neighborhood(), request);
  }

  std::vector<Vec3<double>> positions_{{0, 0, 0}, {20, 0, 0}, {22, 0, 0}};
  std::unique_ptr<Engine> engine_ = make_edge_engine(std::make_unique<SquareModel>(), Precision::float64);
};

TEST_F(EdgeEngine, WeightsItsOneMember) {
  Request request = request_everything(0, 1);
  request.scale = 10;
  request.member_weights = {-3};
  const Evaluation found = run(request);
  EXPECT_EQ(found.energy, -120);
  EXPECT_TRUE(all_near(found.member_energies, {40}, 0));
  EXPECT_TRUE(all_near(found.atom_energies, {0, -120, 0}, 0));
  EXPECT_TRUE(all_near(found.forces, {0, 0, 0, -120, 0, 0, 120, 0, 0}, 0));
}

TEST_F(EdgeEngine, NamesPositionsThatAreNotFiniteThoughTheModelHidesThem) {
  using Limits = std::numeric_limits<double>;
  for (const double value : {Limits::quiet_NaN(), Limits::infinity()}) {
    for (int atom = 0; atom < 3; ++atom) {
      positions_[atom].y = value;
      EXPECT_EQ(run(Request{}).status.bad_atom, atom == 0 ? 0 : 1) << "atom " << atom << " at " << value;
      positions_[atom].y = 0;
    }
  }
  EXPECT_TRUE(run(Request{}).status.trusted());
}

TEST_F(EdgeEngine, ReportsItsModelsMemory) { EXPECT_EQ(engine_->memory_bytes(), 123U); }

}  // namespace
}  // namespace ani::test
