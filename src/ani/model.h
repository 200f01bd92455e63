// An ANI model as plain data. Lengths are in angstrom and energies in hartree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ani/memory.h"
#include "ani/portable.h"

namespace ani {

enum class CutoffShape { cosine, smooth, none };  // only a pair term may have none, and then ends in a step
enum class Activation { celu, gelu };

struct Cutoff {
  CutoffShape shape = CutoffShape::cosine;
  double radius = 0;
};

struct RadialTerm {
  Cutoff cutoff;
  float eta = 0;
  std::vector<float> shifts;
};

struct AngularTerm {
  Cutoff cutoff;  // no longer than the radial one
  float eta = 0;
  float zeta = 0;
  std::vector<float> shifts;
  std::vector<float> sections;  // radians
};

// A pair's xTB repulsion is strength / r * exp(-decay * r^power) * cutoff(r), half to each atom.
struct RepulsionPair {
  double strength = 0;
  double decay = 0;
  double power = 0;
};

struct RepulsionTerm {
  Cutoff cutoff;
  std::vector<RepulsionPair> pairs;  // [element][element], symmetric
};

// D3 dispersion with Becke-Johnson damping and no three-body part; dispersion.h has the formulas.
inline constexpr int most_references = 5;

struct DispersionElement {
  double radius = 0;  // two atoms count as half bonded at the sum of their radii
  int reference_count = 0;
  double references[most_references] = {};  // the coordination numbers at which C6 is known
};

// A pair's energy is -C6 (sixth / (r^6 + damping^6) + eighth / (r^8 + damping^8)) cutoff(r), half to each.
struct DispersionPair {
  double sixth = 0;
  double eighth = 0;
  double damping = 0;
  double c6[most_references][most_references] = {};  // in atomic units, by each element's reference
};

struct DispersionTerm {
  Cutoff cutoff;
  std::vector<DispersionElement> elements;
  std::vector<DispersionPair> pairs;  // [element][element], symmetric
};

struct Layer {
  int inputs = 0;
  int outputs = 0;
  std::vector<float> weights;  // [outputs][inputs]
  std::vector<float> biases;   // [outputs], or empty
};

// One or more hidden layers, each followed by the activation, then a linear layer with one output.
using Network = std::vector<Layer>;

// One network per element. Elements may differ in shape; all members have the same shapes.
using Member = std::vector<Network>;

// Atomic charges, which enter no energy; see charges.h.
struct ChargeTerm {
  Member networks;             // on the same features, with GELU
  std::vector<double> shares;  // [element]: how readily it takes up an excess
};

// Where each block of an atom's features lies: radial blocks by element, then angular blocks by the
// row-major upper triangle of element pairs.
struct FeatureLayout {
  int elements = 0;
  int radial_width = 0;   // shifts
  int angular_width = 0;  // shifts x sections, the section running fastest

  ANI_INLINE int block_count() const { return elements + elements * (elements + 1) / 2; }
  ANI_INLINE int radial_block(int element) const { return element; }
  ANI_INLINE int angular_block(int a, int b) const {
    const int low = a < b ? a : b;
    const int high = a < b ? b : a;
    return elements + low * elements - low * (low - 1) / 2 + high - low;
  }
  ANI_INLINE int width(int block) const { return block < elements ? radial_width : angular_width; }
  ANI_INLINE int offset(int block) const {
    return block < elements ? block * radial_width
                            : elements * radial_width + (block - elements) * angular_width;
  }
  ANI_INLINE int size() const { return offset(block_count()); }
};

// An atom's energy is its self energy plus a sum of terms, each with its own cutoff.
struct Model {
  std::vector<std::string> elements;  // symbols, in the model's own order
  std::vector<double> self_energies;  // [element]

  // The networks, and the features that they read.
  RadialTerm radial;
  AngularTerm angular;
  Activation activation = Activation::celu;
  double celu_alpha = 0.1;
  std::vector<Member> members;

  // Terms that all members share.
  std::optional<RepulsionTerm> repulsion;
  std::optional<DispersionTerm> dispersion;

  std::optional<ChargeTerm> charges;

  // These describe the model and change no result.
  std::string name;
  std::string citation;  // BibTeX

  // Of the edges that the features and the repulsion share.
  double network_cutoff() const {
    return std::max(radial.cutoff.radius, repulsion ? repulsion->cutoff.radius : 0);
  }
  // The longest of the terms', which the neighbor list must reach.
  double cutoff() const { return std::max(network_cutoff(), dispersion ? dispersion->cutoff.radius : 0); }
  int element_count() const { return static_cast<int>(elements.size()); }
  int member_count() const { return static_cast<int>(members.size()); }
  FeatureLayout layout() const {
    return {element_count(), static_cast<int>(radial.shifts.size()),
            static_cast<int>(angular.shifts.size() * angular.sections.size())};
  }

  // Of its weights and biases, beside which the rest is nothing.
  std::size_t memory_bytes() const {
    std::size_t bytes = 0;
    const auto add = [&](const Member& member) {
      for (const Network& network : member) {
        for (const Layer& layer : network) bytes += total_bytes(layer.weights, layer.biases);
      }
    };
    for (const Member& member : members) add(member);
    if (charges) add(charges->networks);
    return bytes;
  }
};

}  // namespace ani
