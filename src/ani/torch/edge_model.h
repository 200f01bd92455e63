// Any model that maps edges to atomic energies. All that depends on its file format is behind one call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "ani/vec3.h"

namespace ani {

// It holds both directions of a pair. In a small cell, two nodes may share several edges, and a node may
// have edges to itself.
struct EdgeGraph {
  std::vector<std::int64_t> numbers;             // [node], atomic numbers
  std::vector<std::int64_t> centres, neighbors;  // [edge], nodes
  std::vector<Vec3<double>> vectors;             // [edge], neighbour minus centre
  int counted = 0;                               // the first nodes, whose energies are wanted

  void add_edge(std::int64_t centre, std::int64_t neighbor, const Vec3<double>& vector) {
    centres.push_back(centre);
    neighbors.push_back(neighbor);
    vectors.push_back(vector);
  }
};

// In the model's energy unit, and angstrom.
struct EdgeOutput {
  std::vector<double> energies;         // [counted node]
  std::vector<Vec3<double>> gradients;  // [edge], of the sum of those energies; zero if not wanted
};

// What a model says of itself.
struct EdgeModelTraits {
  double cutoff = 0;
  int hops = 1;
  std::vector<std::string> elements;
  std::string energy_unit;
};

class EdgeModel {
 public:
  EdgeModel() = default;
  EdgeModel(const EdgeModel&) = delete;
  EdgeModel& operator=(const EdgeModel&) = delete;
  virtual ~EdgeModel() = default;

  virtual const EdgeModelTraits& traits() const = 0;

  // For the log: the runtime and the device.
  virtual std::string description() const = 0;

  // Of its tensors on the host.
  virtual std::size_t memory_bytes() const = 0;

  // The graph has at least one node. Throws ani::Error.
  virtual EdgeOutput evaluate(const EdgeGraph& graph, bool with_gradients) = 0;
};

}  // namespace ani
