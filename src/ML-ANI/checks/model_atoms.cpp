#include "checks/model_atoms.h"

#include "ani/edges.h"

namespace ani::glue {

double ModelAtoms::squared_distance(int i, int j) const {
  const Vec3<double> d = edge_vector({all().x[0], 3}, i, j);
  return dot(d, d);
}

std::string ModelAtoms::name(int i) const {
  const int type = all().type[i];
  const std::string id = all().tag_enable != 0 ? "atom " + std::to_string(all().tag[i]) : "an atom";
  return id + " (" + (map.has_element(type) ? map.symbol(type) : "type " + std::to_string(type)) + ")";
}

std::string or_allow(Allowance use, const std::string& fault) {
  return fault.empty()
             ? ""
             : fault + ". If this is deliberate, add the keyword 'allow " + allowance_name(use) + "'";
}

}  // namespace ani::glue
