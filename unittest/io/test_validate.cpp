#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "ani/io/formats.h"
#include "io/refusal.h"
#include "io/scratch.h"

namespace ani::test {
namespace {

using Change = std::function<void(Model&)>;

Model changed(const Change& change) {
  Model model = read_model(samples / "version-1.safetensors");
  change(model);
  return model;
}

RepulsionTerm& repulsion(Model& model) {
  return model.repulsion ? *model.repulsion : model.repulsion.emplace();
}
Layer& last_layer(Model& model) { return model.members[1][1][1]; }

TEST(Validate, NamesEachBrokenInvariant) {
  const std::vector<std::pair<Change, const char*>> faults = {
      {[](Model& m) { m.elements.clear(); }, "no elements"},
      {[](Model& m) { m.elements[0] = "CL"; }, "'CL' is not an element symbol"},
      {[](Model& m) { m.elements[0] = "H He"; }, "not an element symbol"},
      {[](Model& m) { m.elements[0] = ""; }, "not an element symbol"},
      {[](Model& m) { m.self_energies.pop_back(); }, "1 self energies for 2 elements"},
      {[](Model& m) { m.self_energies[1] = INFINITY; }, "self energies is not finite"},
      {[](Model& m) { m.radial.cutoff.radius = NAN; }, "radial cutoff is nan"},
      {[](Model& m) { m.radial.cutoff.radius = 520; }, "over the limit of 100"},
      {[](Model& m) { m.radial.shifts.resize(257); }, "257 radial shifts"},
      {[](Model& m) { m.angular.sections.clear(); }, "0 angular sections"},
      {[](Model& m) { m.celu_alpha = 0; }, "alpha is 0"},
      {[](Model& m) { repulsion(m).cutoff.radius = 6; }, "must not exceed the radial cutoff"},
      {[](Model& m) { repulsion(m).pairs.pop_back(); }, "3 pairs for 2 x 2"},
      {[](Model& m) { repulsion(m).pairs[0].decay = -1; }, "negative decay"},
      {[](Model& m) { repulsion(m).pairs[0].power = NAN; }, "not finite"},
      {[](Model& m) { repulsion(m).pairs[1].strength = 1; }, "H and O is not symmetric"},
      {[](Model& m) { m.members.clear(); }, "0 members"},
      {[](Model& m) { m.members.resize(257, m.members[0]); }, "257 members"},
      {[](Model& m) { m.members[1].pop_back(); }, "member 2 has 1 networks"},
      {[](Model& m) { m.members[0][0].pop_back(); }, "1 layers"},
      {[](Model& m) { std::swap(m.members[1][0], m.members[1][1]); }, "differs from the first member's"},
      {[](Model& m) { last_layer(m).biases.clear(); }, "differs from the first member's"},
      {[](Model& m) { last_layer(m).biases.push_back(0); }, "2 biases for 1 outputs"},
      {[](Model& m) { last_layer(m).weights.pop_back(); }, "1 weights for 1 x 2"},
      {[](Model& m) {
         last_layer(m) = {2, 2, {1, 2, 3, 4}, {}};
       },
       "last layer has 2 outputs"},
      {[](Model& m) { last_layer(m).weights[1] = NAN; },
       "member 2, network of O: layer 2: one of the weights"},
      {[](Model& m) { last_layer(m).biases[0] = -INFINITY; }, "biases is not finite"},
  };
  for (const auto& [change, message] : faults) {
    const Model model = changed(change);
    EXPECT_THAT(refusal([&] { validate(model); }), HasSubstr(message));
  }
}

TEST(Validate, PassesTheSelfEnergiesOfRealMethods) {
  for (const auto& method : nlohmann::json::parse(read_file(samples / "self-energies.json"))) {
    Model model;
    for (const auto& [symbol, energy] : method["hartree"].items()) {
      model.elements.push_back(symbol);
      model.self_energies.push_back(energy);
    }
    EXPECT_EQ(refusal([&] { io::require_plausible_self_energies(model); }), "(accepted)") << method["name"];
  }
}

TEST(Checksum, CoversAllThatChangesAResult) {
  const std::vector<Change> changes = {
      [](Model&) {},
      [](Model& m) { m.elements[1] = "S"; },
      [](Model& m) { m.self_energies[1] += 1e-13; },
      [](Model& m) { m.radial.cutoff.radius += 1e-14; },
      [](Model& m) { m.radial.cutoff.shape = CutoffShape::smooth; },
      [](Model& m) { ++m.radial.eta; },
      [](Model& m) { ++m.radial.shifts[1]; },
      [](Model& m) { ++m.angular.cutoff.radius; },
      [](Model& m) { m.angular.cutoff.shape = CutoffShape::smooth; },
      [](Model& m) { ++m.angular.eta; },
      [](Model& m) { ++m.angular.zeta; },
      [](Model& m) { ++m.angular.shifts[0]; },
      [](Model& m) { ++m.angular.sections[1]; },
      [](Model& m) { m.repulsion.reset(); },
      [](Model& m) { --repulsion(m).cutoff.radius; },
      [](Model& m) { ++repulsion(m).pairs[3].strength; },
      [](Model& m) { ++repulsion(m).pairs[3].decay; },
      [](Model& m) { ++repulsion(m).pairs[3].power; },
      [](Model& m) { m.activation = Activation::gelu; },
      [](Model& m) { ++m.celu_alpha; },
      [](Model& m) { std::swap(m.members[0], m.members[1]); },
      [](Model& m) { ++last_layer(m).weights[1]; },
      [](Model& m) { ++last_layer(m).biases[0]; },
      [](Model& m) { last_layer(m).biases = std::vector<float>(); },
  };
  std::set<std::uint32_t> checksums;
  for (const Change& change : changes) checksums.insert(checksum(changed(change)));
  EXPECT_EQ(checksums.size(), changes.size());
}

TEST(Checksum, IgnoresNameAndCitation) {
  EXPECT_EQ(checksum(changed([](Model& m) { m.name = m.citation = "other"; })),
            checksum(changed([](Model&) {})));
}

}  // namespace
}  // namespace ani::test
