#include "ani/gpu/packed_model.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "ani/error.h"
#include "ani/gpu/team.h"

namespace ani::gpu {
namespace {

template <class T>
std::vector<T> padded(const std::vector<float>& values, int step) {
  std::vector<T> result(values.begin(), values.end());
  result.resize(round_up(static_cast<int>(values.size()), step));
  return result;
}

template <class T>
void pack_featurizer(const Model& model, PackedModel<T>& packed) {
  packed.radial_shifts = padded<T>(model.radial.shifts, slice_width);
  packed.angular_shifts = padded<T>(model.angular.shifts, 4);
  for (const double section : padded<double>(model.angular.sections, 4)) {
    packed.sections.push_back({static_cast<T>(cos(section)), static_cast<T>(sin(section))});
  }

  Featurizer<T>& featurizer = packed.featurizer;
  featurizer.shift_count = static_cast<int>(packed.angular_shifts.size());
  featurizer.section_count = static_cast<int>(packed.sections.size());
  featurizer.layout = {model.element_count(), static_cast<int>(packed.radial_shifts.size()),
                       featurizer.shift_count * featurizer.section_count};
  featurizer.edge_cutoff = model.network_cutoff();
  featurizer.radial_cutoff = model.radial.cutoff;
  featurizer.angular_cutoff = model.angular.cutoff;
  featurizer.radial_eta = model.radial.eta;
  featurizer.angular_eta = model.angular.eta;
  featurizer.zeta = model.angular.zeta;
  if (model.repulsion) {
    featurizer.repulsion_cutoff = model.repulsion->cutoff;
    packed.repulsion = model.repulsion->pairs;
  }
}

// Where each of the model's features lies among the padded ones.
template <class T>
std::vector<int> feature_places(const Model& model, const Featurizer<T>& padded) {
  const FeatureLayout layout = model.layout();
  const int sections = static_cast<int>(model.angular.sections.size());
  std::vector<int> places;
  for (int block = 0; block < layout.block_count(); ++block) {
    for (int feature = 0; feature < layout.width(block); ++feature) {
      const int angular = feature / sections * padded.section_count + feature % sections;
      places.push_back(padded.layout.offset(block) + (block < layout.elements ? feature : angular));
    }
  }
  return places;
}

// Fixes every layer's shape and place, and returns the number of weights.
template <class T>
std::ptrdiff_t lay_out_layers(const Model& model, PackedModel<T>& packed) {
  const int elements = model.element_count();
  std::ptrdiff_t size = 0;
  const auto take = [&](std::ptrdiff_t per_member) {
    size += per_member * model.member_count();
    return size - per_member * model.member_count();
  };
  for (int element = 0; element < elements; ++element) {
    const Network& network = model.members.front()[element];
    const std::size_t depth = network.size() - 1;
    packed.layer_widths.resize(std::max(depth, packed.layer_widths.size()));
    packed.layers.resize(packed.layer_widths.size() * elements);
    int inputs = packed.featurizer.layout.size();
    for (std::size_t index = 0; index < depth; ++index) {
      const int outputs = round_up(network[index].outputs, slice_width);
      const std::ptrdiff_t area = static_cast<std::ptrdiff_t>(inputs) * outputs;
      packed.layers[index * elements + element] = {inputs,     outputs,       index + 1 == depth, take(area),
                                                   take(area), take(outputs), take(outputs)};
      packed.layer_widths[index] = std::max(packed.layer_widths[index], outputs);
      inputs = outputs;
    }
    packed.readout_widths.push_back(inputs);
  }
  return size;
}

template <class T>
void pack_layer(const Layer& layer, const std::vector<int>& input_places, const PackedLayer& shape,
                int member, T* weights) {
  const Matrix<T> forward = Matrix<T>{weights + shape.forward, shape.outputs}.from(member * shape.inputs, 0);
  const Matrix<T> backward =
      Matrix<T>{weights + shape.backward, shape.inputs}.from(member * shape.outputs, 0);
  const Matrix<const float> source{layer.weights.data(), layer.inputs};
  for (int out = 0; out < layer.outputs; ++out) {
    for (int in = 0; in < layer.inputs; ++in) backward[out][input_places[in]] = source[out][in];
  }
  for (int in = 0; in < shape.inputs; ++in) {
    for (int out = 0; out < layer.outputs; ++out) forward[in][out] = backward[out][in];
  }
  std::copy(layer.biases.begin(), layer.biases.end(), weights + shape.biases + member * shape.outputs);
}

template <class T>
void pack_network(const Network& network, std::vector<int> input_places, int member, int element,
                  PackedModel<T>& packed) {
  for (std::size_t index = 0; index + 1 < network.size(); ++index) {
    const PackedLayer& shape = packed.layers[index * packed.featurizer.layout.elements + element];
    pack_layer(network[index], input_places, shape, member, packed.weights.data());
    input_places.resize(network[index].outputs);
    std::iota(input_places.begin(), input_places.end(), 0);
    if (shape.is_last) {
      const std::vector<float>& readout = network.back().weights;
      std::copy(readout.begin(), readout.end(), &packed.weights[shape.readout + member * shape.outputs]);
    }
  }
}

}  // namespace

template <class T>
PackedModel<T>::PackedModel(const Potential& potential) {
  const Model& model = potential.model();
  if (model.element_count() > max_elements) {
    throw Error("the model has " + std::to_string(model.element_count()) + " elements, but the GPU and " +
                "portable engines take at most " + std::to_string(max_elements) + ": use 'device cpu'");
  }
  pack_featurizer(model, *this);
  weights.resize(lay_out_layers(model, *this));
  const std::vector<int> places = feature_places(model, featurizer);
  for (int member = 0; member < model.member_count(); ++member) {
    for (int element = 0; element < model.element_count(); ++element) {
      const Network& network = model.members[member][element];
      pack_network(network, places, member, element, *this);
      const std::vector<float>& bias = network.back().biases;
      offsets.push_back(potential.offset(member, element) + (bias.empty() ? 0 : bias.front()));
    }
  }
}

template struct PackedModel<float>;
template struct PackedModel<double>;

}  // namespace ani::gpu
