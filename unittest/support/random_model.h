// Models with seeded weights, in any shape that the engines must handle.
#pragma once

#include <memory>
#include <vector>

#include "ani/model.h"

namespace ani::test {

struct ModelShape {
  int elements = 3;
  int members = 3;
  int radial_shifts = 7;
  int angular_shifts = 3;
  int sections = 5;
  std::vector<int> hidden = {21, 10};
  CutoffShape cutoff = CutoffShape::cosine;
  Activation activation = Activation::celu;
  bool biases = true;
  bool repulsion = false;
  bool dispersion = false;
  bool elements_differ = true;  // each later element is a little wider, and the third is deeper
};

// Like ANI-2xr: smooth cutoffs, GELU, no biases and repulsion. Its energy has every derivative.
ModelShape smooth_shape();

// The same, with a dispersion that is far stronger than any real one.
ModelShape dispersion_shape();

// The radial cutoff is 4.1 angstrom, the angular one 3 and the dispersion's 5.5.
std::shared_ptr<Model> random_model(const ModelShape& shape, unsigned seed = 1);

}  // namespace ani::test
