#include <algorithm>
#include <cmath>
#include <limits>

#include "ani/io/constants_json.h"
#include "ani/io/failure.h"
#include "ani/io/formats.h"
#include "ani/io/limits.h"
#include "ani/io/model_file.h"
#include "ani/periodic_table.h"

namespace ani {
namespace io {
namespace {

void require_count(const char* what, std::int64_t count, int least, int most) {
  if (count < least || count > most)
    fail("it has ", count, ' ', what, ", outside the limits of ", least, " to ", most);
}

void require_positive(const char* what, double value) {
  if (!(std::isfinite(value) && value > 0)) fail(what, " is ", value, "; it must be positive and finite");
}

template <class T>
void require_finite(const char* what, const std::vector<T>& values) {
  int bad = 0;  // no early exit, so that it vectorises
  for (const T value : values) bad |= static_cast<int>(!(std::abs(value) <= std::numeric_limits<T>::max()));
  if (bad != 0) fail("one of the ", what, " is not finite");
}

void validate_grid(const char* what, const std::vector<float>& values) {
  require_count(what, static_cast<std::int64_t>(values.size()), 1, limits::shifts);
  require_finite(what, values);
}

void validate_elements(const Model& model) {
  if (model.elements.empty()) fail("it has no elements");
  for (const std::string& symbol : model.elements) {
    if (atomic_number(symbol) == 0) fail("'", symbol, "' is not an element symbol, such as H or Cl");
    if (std::count(model.elements.begin(), model.elements.end(), symbol) > 1)
      fail("element ", symbol, " is listed twice");
  }
  if (model.self_energies.size() != model.elements.size())
    fail("it has ", model.self_energies.size(), " self energies for ", model.elements.size(), " elements");
  require_finite("self energies", model.self_energies);
}

void validate_radius(const char* what, double radius) {
  require_positive(what, radius);
  if (radius > limits::cutoff) fail(what, " is ", radius, " angstrom, over the limit of ", limits::cutoff);
}

void validate_cutoff(const char* what, const Cutoff& cutoff, const Model& model) {
  validate_radius(what, cutoff.radius);
  if (cutoff.radius > model.radial.cutoff.radius)
    fail(what, " is ", cutoff.radius, "; it must not exceed the radial cutoff, ", model.radial.cutoff.radius);
}

void validate_repulsion(const RepulsionTerm& term, const Model& model) {
  validate_cutoff("the repulsion's cutoff", term.cutoff, model);
  const std::size_t count = model.elements.size();
  if (term.pairs.size() != count * count)
    fail("the repulsion has ", term.pairs.size(), " pairs for ", count, " x ", count, " elements");
  for (std::size_t index = 0; index < term.pairs.size(); ++index) {
    const RepulsionPair& pair = term.pairs[index];
    const RepulsionPair& mirror = term.pairs[index % count * count + index / count];
    require_finite("repulsion's constants", std::vector{pair.strength, pair.decay, pair.power});
    if (pair.decay < 0 || pair.power < 0) fail("the repulsion has a negative decay or power");
    if (pair.strength != mirror.strength || pair.decay != mirror.decay || pair.power != mirror.power)
      fail("the repulsion of ", model.elements[index / count], " and ", model.elements[index % count],
           " is not symmetric");
  }
}

bool mirror_each_other(const DispersionPair& a, const DispersionPair& b) {
  bool same = a.sixth == b.sixth && a.eighth == b.eighth && a.damping == b.damping;
  for (int row = 0; row < most_references; ++row) {
    for (int column = 0; column < most_references; ++column) same &= a.c6[row][column] == b.c6[column][row];
  }
  return same;
}

void validate_dispersion(const DispersionTerm& term, const Model& model) {
  validate_radius("the dispersion's cutoff", term.cutoff.radius);
  const std::size_t count = model.elements.size();
  if (term.elements.size() != count || term.pairs.size() != count * count)
    fail("the dispersion does not cover each pair of elements");
  for (const DispersionElement& element : term.elements) {
    validate_radius("a radius of the dispersion", element.radius);
    require_count("references", element.reference_count, 1, most_references);
    require_finite("dispersion's constants", references_of(element));
  }
  for (std::size_t index = 0; index < term.pairs.size(); ++index) {
    const DispersionPair& pair = term.pairs[index];
    validate_radius("a radius of the dispersion", pair.damping);
    require_finite("dispersion's constants", std::vector{pair.sixth, pair.eighth});
    require_finite("dispersion's constants", c6_of(term, index));
    if (!mirror_each_other(pair, term.pairs[index % count * count + index / count]))
      fail("the dispersion of ", model.elements[index / count], " and ", model.elements[index % count],
           " is not symmetric");
  }
}

void validate_charges(const ChargeTerm& term, const Model& model) {
  if (term.shares.size() != model.elements.size()) fail("the charges need a share for each element");
  for (const double share : term.shares) require_positive("a share of the charges", share);
}

void validate_layer(const Layer& layer, int inputs) {
  require_count("outputs", layer.outputs, 1, limits::layer_width);
  if (layer.inputs != inputs) fail("it takes ", layer.inputs, " inputs but is given ", inputs);
  const std::size_t outputs = layer.outputs;
  if (layer.weights.size() != outputs * inputs)
    fail("it has ", layer.weights.size(), " weights for ", outputs, " x ", inputs);
  if (!layer.biases.empty() && layer.biases.size() != outputs)
    fail("it has ", layer.biases.size(), " biases for ", outputs, " outputs");
  require_finite("weights", layer.weights);
  require_finite("biases", layer.biases);
}

void validate_network(const Network& network, const Network& first_members, int features) {
  require_count("layers", static_cast<std::int64_t>(network.size()), 2, limits::layers);
  int inputs = features;
  for (std::size_t index = 0; index < network.size(); ++index) {
    within(join("layer ", index + 1), [&] { validate_layer(network[index], inputs); });
    inputs = network[index].outputs;
  }
  if (inputs != 1) fail("its last layer has ", inputs, " outputs; an energy needs one");
  const auto same_shape = [](const Layer& a, const Layer& b) {
    return a.outputs == b.outputs && a.biases.size() == b.biases.size();
  };
  if (!std::equal(network.begin(), network.end(), first_members.begin(), first_members.end(), same_shape))
    fail("its shape differs from the first member's; all members need the same");
}

void validate_member(const std::string& name, const Member& member, const Member& first, const Model& model) {
  if (member.size() != model.elements.size())
    fail(name, " has ", member.size(), " networks for ", model.elements.size(), " elements");
  for (int element = 0; element < model.element_count(); ++element)
    within(join(name, ", network of ", model.elements[element]),
           [&] { validate_network(member[element], first[element], model.layout().size()); });
}

}  // namespace

void validate_constants(const Model& model) {
  validate_elements(model);
  validate_cutoff("the radial cutoff", model.radial.cutoff, model);
  validate_cutoff("the angular cutoff", model.angular.cutoff, model);
  if (model.radial.cutoff.shape == CutoffShape::none || model.angular.cutoff.shape == CutoffShape::none)
    fail("the features need a cutoff function, cosine or smooth");
  require_positive("the radial eta", model.radial.eta);
  require_positive("the angular eta", model.angular.eta);
  require_positive("zeta", model.angular.zeta);
  validate_grid("radial shifts", model.radial.shifts);
  validate_grid("angular shifts", model.angular.shifts);
  validate_grid("angular sections", model.angular.sections);
  require_count("features", model.layout().size(), 1, limits::features);
  if (model.repulsion) validate_repulsion(*model.repulsion, model);
  if (model.dispersion) validate_dispersion(*model.dispersion, model);
  if (model.charges) validate_charges(*model.charges, model);
  if (model.activation == Activation::celu) require_positive("CELU's alpha", model.celu_alpha);
}

}  // namespace io

void validate(const Model& model) {
  io::validate_constants(model);
  io::require_count("members", model.member_count(), 1, io::limits::members);
  for (int index = 0; index < model.member_count(); ++index)
    io::validate_member(io::join("member ", index + 1), model.members[index], model.members[0], model);
  if (model.charges)
    io::validate_member("the charges", model.charges->networks, model.charges->networks, model);
}

}  // namespace ani
