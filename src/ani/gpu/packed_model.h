// A model in the form that the stages read. Shifts, sections and layers are padded to whole slices and
// quads, with zero weights for the padding, so that no inner loop has a remainder.
#pragma once

#include <cstddef>
#include <vector>

#include "ani/potential.h"
#include "ani/terms.h"

namespace ani::gpu {

// Every block of features and every layer is a whole number of slices wide.
inline constexpr int slice_width = 16;
inline constexpr int max_elements = 32;

// One hidden layer of one element's networks. It has no outputs if that element has fewer layers.
struct PackedLayer {
  int inputs = 0;
  int outputs = 0;
  bool is_last = false;
  // Where these start among the weights:
  std::ptrdiff_t forward = 0;   // [member][input][output]
  std::ptrdiff_t backward = 0;  // [member][output][input]
  std::ptrdiff_t biases = 0;    // [member][output]
  std::ptrdiff_t readout = 0;   // [member][output]: the linear layer that follows the last hidden one
};

// The constants of the features. Its pointers are to device memory.
template <class T>
struct Featurizer {
  FeatureLayout layout;
  double edge_cutoff = 0;  // the longest of these three
  Cutoff radial_cutoff, angular_cutoff, repulsion_cutoff;
  T radial_eta = 0, angular_eta = 0, zeta = 0;
  int shift_count = 0, section_count = 0;  // of the angular term: multiples of four
  const T* radial_shifts = nullptr;
  const T* angular_shifts = nullptr;
  const Angle<T>* sections = nullptr;
  const RepulsionPair* repulsion = nullptr;  // [element][element], or null
};

// The centre's half of the repulsion along one of its edges.
template <class T>
ANI_INLINE Sloped<T> edge_repulsion(const Featurizer<T>& model, int element, int neighbor_element, T r) {
  return half_repulsion(r, model.repulsion[element * model.layout.elements + neighbor_element],
                        model.repulsion_cutoff);
}

template <class T>
struct PackedModel {
  // Throws ani::Error if the model has more than max_elements.
  explicit PackedModel(const Potential& potential);

  Featurizer<T> featurizer;  // without its pointers
  std::vector<T> radial_shifts, angular_shifts;
  std::vector<Angle<T>> sections;
  std::vector<RepulsionPair> repulsion;

  std::vector<T> weights;
  std::vector<PackedLayer> layers;  // [hidden layer][element]
  std::vector<int> layer_widths;    // [hidden layer]: the widest element's
  std::vector<int> readout_widths;  // [element]
  std::vector<double> offsets;      // [member][element]: the potential's, plus the readout's bias
};

}  // namespace ani::gpu
