// The features of some centres with their derivatives, from which `ml-ani distill` fits forces.
#pragma once

#include <vector>

#include "ani/model.h"
#include "ani/terms.h"

namespace ani::python {

struct FeatureTerms {
  int elements = 0;
  RadialTerm radial;
  AngularTerm angular;
};

class FeatureMap {
 public:
  struct Edge {
    int centre, neighbor;  // centres are the first atoms
    int element;           // the neighbour's
    Vec3<float> vector;
  };

  // A centre's edges must stand together.
  FeatureMap(const FeatureTerms& terms, const std::vector<Edge>& edges, int centres, int atoms);

  int width() const { return layout_.size(); }

  const std::vector<float>& values() const { return values_; }  // [centre][feature]

  // The gradient, [atom][3], of an energy with these slopes, [centre][feature].
  std::vector<float> gradient(const float* by_features) const;
  // Its transpose: how the features change as the atoms move along `motion`, [atom][3].
  std::vector<float> change(const float* motion) const;

 private:
  // One block's features change by their slopes times the part of an edge's change along `direction`.
  struct Link {
    int centre, neighbor;
    int first_feature, size, first_slope;
    Vec3<float> direction;
  };

  float* add_link(const Edge& edge, int block, const Vec3<float>& direction);
  void add_edge(const RadialTerm& term, const Edge& edge);
  void add_triple(const AngularTerm& term, const Edge& j, const Edge& k);

  FeatureLayout layout_;
  int atoms_;
  std::vector<Angle<float>> sections_;
  std::vector<float> values_, slopes_;
  std::vector<Link> links_;
};

}  // namespace ani::python
