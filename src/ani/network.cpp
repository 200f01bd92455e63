#include "ani/network.h"

#include <cstddef>
#include <utility>

#include "ani/terms.h"

namespace ani {
namespace {

using Vector = std::vector<double>;

Vector forward(const Layer& layer, const Vector& input) {
  Vector output(layer.outputs);
  for (int out = 0; out < layer.outputs; ++out) {
    const float* row = &layer.weights[static_cast<std::size_t>(out) * layer.inputs];
    double sum = layer.biases.empty() ? 0 : layer.biases[out];
    for (int in = 0; in < layer.inputs; ++in) sum += row[in] * input[in];
    output[out] = sum;
  }
  return output;
}

Vector backward(const Layer& layer, const Vector& by_output) {
  Vector by_input(layer.inputs);
  for (int out = 0; out < layer.outputs; ++out) {
    const float* row = &layer.weights[static_cast<std::size_t>(out) * layer.inputs];
    for (int in = 0; in < layer.inputs; ++in) by_input[in] += row[in] * by_output[out];
  }
  return by_input;
}

}  // namespace

NetworkOutput evaluate_network(const Model& model, const Network& network, Vector features) {
  const std::size_t hidden_layers = network.size() - 1;
  Vector values = std::move(features);
  std::vector<Vector> slopes(hidden_layers);
  for (std::size_t layer = 0; layer < hidden_layers; ++layer) {
    values = forward(network[layer], values);
    for (double& value : values) {
      const Sloped<double> activated = activate(value, model.activation, model.celu_alpha);
      value = activated.value;
      slopes[layer].push_back(activated.slope);
    }
  }
  const double energy = forward(network.back(), values).front();

  Vector gradient = backward(network.back(), {1.0});
  for (std::size_t layer = hidden_layers; layer-- > 0;) {
    for (std::size_t unit = 0; unit < gradient.size(); ++unit) gradient[unit] *= slopes[layer][unit];
    gradient = backward(network[layer], gradient);
  }
  return {energy, std::move(gradient)};
}

}  // namespace ani
