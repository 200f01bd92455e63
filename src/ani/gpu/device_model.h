#pragma once

#include <algorithm>
#include <vector>

#include "ani/gpu/backend.h"
#include "ani/gpu/packed_model.h"

namespace ani::gpu {

// A packed model in device memory, with the shapes that the host schedules by.
template <class T, class Backend>
class DeviceModel {
 public:
  DeviceModel(Backend& backend, const Potential& potential)
      : DeviceModel(backend, potential.model(), PackedModel<T>(potential)) {}

  Featurizer<T> featurizer;
  Activation activation;
  double celu_alpha;
  int member_count;
  std::vector<int> layer_widths;  // [hidden layer]
  int widest_readout;
  std::vector<T> angular_shifts;  // the host's copies
  std::vector<Angle<T>> sections;

  Buffer<T, Backend> weights;
  Buffer<PackedLayer, Backend> layers;
  Buffer<int, Backend> readout_widths;
  Buffer<double, Backend> offsets;

 private:
  DeviceModel(Backend& backend, const Model& model, const PackedModel<T>& packed)
      : featurizer(packed.featurizer),
        activation(model.activation),
        celu_alpha(model.celu_alpha),
        member_count(model.member_count()),
        layer_widths(packed.layer_widths),
        widest_readout(*std::max_element(packed.readout_widths.begin(), packed.readout_widths.end())),
        angular_shifts(packed.angular_shifts),
        sections(packed.sections),
        weights(backend),
        layers(backend),
        readout_widths(backend),
        offsets(backend),
        radial_shifts_(backend),
        angular_shifts_(backend),
        sections_(backend),
        repulsion_(backend) {
    weights.upload_now(packed.weights);
    layers.upload_now(packed.layers);
    readout_widths.upload_now(packed.readout_widths);
    offsets.upload_now(packed.offsets);
    featurizer.radial_shifts = radial_shifts_.upload_now(packed.radial_shifts);
    featurizer.angular_shifts = angular_shifts_.upload_now(packed.angular_shifts);
    featurizer.sections = sections_.upload_now(packed.sections);
    featurizer.repulsion = repulsion_.upload_now(packed.repulsion);
  }

  Buffer<T, Backend> radial_shifts_, angular_shifts_;
  Buffer<Angle<T>, Backend> sections_;
  Buffer<RepulsionPair, Backend> repulsion_;
};

}  // namespace ani::gpu
