#include "support/random_model.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <random>

#include "ani/terms.h"

namespace ani::test {
namespace {

std::vector<float> evenly_spaced(double first, double step, int count) {
  std::vector<float> values(count);
  for (int index = 0; index < count; ++index) values[index] = static_cast<float>(first + step * index);
  return values;
}

Layer random_layer(int inputs, int outputs, bool biases, double gain, std::mt19937& random) {
  std::normal_distribution<float> normal(0, static_cast<float>(gain / std::sqrt(inputs)));
  Layer layer{inputs, outputs, std::vector<float>(static_cast<std::size_t>(inputs) * outputs), {}};
  layer.biases.resize(biases ? outputs : 0);
  for (float& weight : layer.weights) weight = normal(random);
  for (float& bias : layer.biases) bias = normal(random);
  return layer;
}

Network random_network(const ModelShape& shape, int element, int inputs, std::mt19937& random) {
  std::vector<int> widths = shape.hidden;
  const int widening = shape.elements_differ ? element : 0;
  if (widening == 2) widths.push_back(6);
  Network network;
  for (const int width : widths) {
    network.push_back(random_layer(inputs, width + widening, shape.biases, 1.5, random));
    inputs = width + widening;
  }
  network.push_back(random_layer(inputs, 1, shape.biases, 0.1, random));
  return network;
}

RepulsionTerm repulsion_term(int elements) {
  RepulsionTerm term{{CutoffShape::smooth, 3.8}, {}};
  for (int a = 0; a < elements; ++a) {
    for (int b = 0; b < elements; ++b) {
      term.pairs.push_back({0.6 * (a + 1) * (b + 1), 4.0 + 0.1 * (a + b), a + b == 0 ? 1.0 : 1.5});
    }
  }
  return term;
}

// Elements have 2, 5, 3, 1 and 4 references in turn.
DispersionTerm dispersion_term(int elements) {
  DispersionTerm term{{CutoffShape::smooth, 5.5}, {}, {}};
  for (int a = 0; a < elements; ++a) {
    term.elements.push_back({0.7 + 0.1 * (a % 4), 1 + (1 + 3 * a) % 5});
    for (int i = 0; i < term.elements[a].reference_count; ++i) term.elements[a].references[i] = 0.95 * i;
  }
  for (int a = 0; a < elements; ++a) {
    for (int b = 0; b < elements; ++b) {
      DispersionPair pair{0.5, 3 + 0.2 * (a + b), 2.6 + 0.05 * (a + b)};
      for (int i = 0; i < term.elements[a].reference_count; ++i) {
        for (int j = 0; j < term.elements[b].reference_count; ++j)
          pair.c6[i][j] = 20.0 / (1 + 0.3 * (i + j)) + (a * i + b * j) % 3;
      }
      term.pairs.push_back(pair);
    }
  }
  return term;
}

}  // namespace

ModelShape dispersion_shape() {
  ModelShape shape = smooth_shape();
  shape.dispersion = true;
  return shape;
}

ModelShape smooth_shape() {
  ModelShape shape;
  shape.cutoff = CutoffShape::smooth;
  shape.activation = Activation::gelu;
  shape.biases = false;
  shape.repulsion = true;
  return shape;
}

std::shared_ptr<Model> random_model(const ModelShape& shape, unsigned seed) {
  constexpr std::array symbols{"H",  "C",  "N",  "O",  "F",  "S",  "Cl", "P",  "Br", "Si", "B",
                               "I",  "He", "Li", "Be", "Ne", "Na", "Mg", "Al", "Ar", "K",  "Ca",
                               "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga"};
  std::mt19937 random(seed);
  auto model = std::make_shared<Model>();
  model->name = "random";
  for (int element = 0; element < shape.elements; ++element) {
    model->elements.emplace_back(symbols.at(element));
    model->self_energies.push_back(-0.5 - 37.1 * element);
  }
  model->radial = {
      {shape.cutoff, 4.1}, 9.3F, evenly_spaced(0.8, 3.3 / shape.radial_shifts, shape.radial_shifts)};
  model->angular = {{shape.cutoff, 3.0},
                    6.1F,
                    9.7F,
                    evenly_spaced(0.8, 2.2 / shape.angular_shifts, shape.angular_shifts),
                    evenly_spaced(pi / 2 / shape.sections, pi / shape.sections, shape.sections)};
  if (shape.repulsion) model->repulsion = repulsion_term(shape.elements);
  if (shape.dispersion) model->dispersion = dispersion_term(shape.elements);
  model->activation = shape.activation;
  model->members.resize(shape.members);
  for (Member& member : model->members) {
    for (int element = 0; element < shape.elements; ++element) {
      member.push_back(random_network(shape, element, model->layout().size(), random));
    }
  }
  return model;
}

}  // namespace ani::test
