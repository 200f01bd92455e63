#include "native/feature_map.h"

#include <cstddef>

namespace ani::python {
namespace {

float length(const FeatureMap::Edge& edge) { return std::sqrt(dot(edge.vector, edge.vector)); }

Vec3<float> row(const float* rows, std::ptrdiff_t index) {
  return {rows[3 * index], rows[3 * index + 1], rows[3 * index + 2]};
}

void add_to_row(std::vector<float>& rows, std::size_t index, const Vec3<float>& vector) {
  rows[3 * index] += vector.x;
  rows[3 * index + 1] += vector.y;
  rows[3 * index + 2] += vector.z;
}

}  // namespace

FeatureMap::FeatureMap(const FeatureTerms& terms, const std::vector<Edge>& edges, int centres, int atoms)
    : layout_{terms.elements, static_cast<int>(terms.radial.shifts.size()),
              static_cast<int>(terms.angular.shifts.size() * terms.angular.sections.size())},
      atoms_(atoms),
      values_(static_cast<std::size_t>(centres) * layout_.size()) {
  for (const float section : terms.angular.sections)
    sections_.push_back({std::cos(section), std::sin(section)});
  links_.reserve(3 * edges.size());
  slopes_.reserve(links_.capacity() * layout_.radial_width);
  std::vector<const Edge*> near;
  for (const Edge& edge : edges) {
    add_edge(terms.radial, edge);
    if (length(edge) >= terms.angular.cutoff.radius) continue;
    if (!near.empty() && near.back()->centre != edge.centre) near.clear();
    for (const Edge* other : near) add_triple(terms.angular, edge, *other);
    near.push_back(&edge);
  }
}

// The slopes are valid until the next call.
float* FeatureMap::add_link(const Edge& edge, int block, const Vec3<float>& direction) {
  links_.push_back({edge.centre, edge.neighbor, edge.centre * width() + layout_.offset(block),
                    layout_.width(block), static_cast<int>(slopes_.size()), direction});
  slopes_.resize(slopes_.size() + layout_.width(block));
  return &slopes_[links_.back().first_slope];
}

void FeatureMap::add_edge(const RadialTerm& term, const Edge& edge) {
  const float r = length(edge);
  const Sloped<float> fc = Sloped<float>{radial_factor, 0} * cutoff_function(r, term.cutoff);
  float* slope = add_link(edge, layout_.radial_block(edge.element), (1 / r) * edge.vector);
  float* value = &values_[links_.back().first_feature];
  for (const float shift : term.shifts) {
    const Sloped<float> feature = gaussian(r, shift, term.eta) * fc;
    *value++ += feature.value;
    *slope++ = feature.slope;
  }
}

// Each of the two edges has a link for its length, and one for the cosine.
void FeatureMap::add_triple(const AngularTerm& term, const Edge& j, const Edge& k) {
  const float r[2] = {length(j), length(k)};
  const Vec3<float> direction[2] = {(1 / r[0]) * j.vector, (1 / r[1]) * k.vector};
  const Sloped<float> fc[2] = {cutoff_function(r[0], term.cutoff), cutoff_function(r[1], term.cutoff)};
  const int block = layout_.angular_block(j.element, k.element), size = layout_.angular_width;
  for (const int n : {0, 1}) {
    add_link(n == 0 ? j : k, block, direction[n]);
    add_link(n == 0 ? j : k, block, edge_gradient(direction[n], r[n], 0.0F, direction[1 - n]));
  }
  float* slopes = &slopes_[slopes_.size() - std::size_t{4} * size];  // [edge][length, cosine][feature]
  float* values = &values_[links_.back().first_feature];
  const Angle<float> theta = damped_angle(dot(direction[0], direction[1]));
  for (std::size_t section = 0; section < sections_.size(); ++section) {
    const Sloped<float> angle = section_term(theta, sections_[section], term.zeta);
    for (std::size_t shift = 0; shift < term.shifts.size(); ++shift) {
      const std::size_t feature = shift * sections_.size() + section;
      const Sloped<float> mean = gaussian((r[0] + r[1]) / 2, term.shifts[shift], term.eta);
      for (const std::size_t n : {0, 1}) {
        const Sloped<float> radial = Sloped<float>{static_cast<float>(angular_factor) * fc[1 - n].value, 0} *
                                     Sloped<float>{mean.value, mean.slope / 2} * fc[n];
        slopes[2 * n * size + feature] = angle.value * radial.slope;
        slopes[(2 * n + 1) * size + feature] = angle.slope * radial.value;
        if (n == 0) values[feature] += angle.value * radial.value;
      }
    }
  }
}

std::vector<float> FeatureMap::gradient(const float* by_features) const {
  std::vector<float> result(std::size_t{3} * atoms_);
  for (const Link& link : links_) {
    float slope = 0;
#pragma omp simd reduction(+ : slope)
    for (int n = 0; n < link.size; ++n)
      slope += slopes_[link.first_slope + n] * by_features[link.first_feature + n];
    add_to_row(result, link.neighbor, slope * link.direction);
    add_to_row(result, link.centre, -slope * link.direction);
  }
  return result;
}

std::vector<float> FeatureMap::change(const float* motion) const {
  std::vector<float> result(values_.size());
  for (const Link& link : links_) {
    const float step = dot(link.direction, row(motion, link.neighbor) - row(motion, link.centre));
#pragma omp simd
    for (int n = 0; n < link.size; ++n)
      result[link.first_feature + n] += step * slopes_[link.first_slope + n];
  }
  return result;
}

}  // namespace ani::python
