#include "ani/setup/lone_atoms.h"

#include <numeric>

#include "ani/cluster.h"

namespace ani {

std::vector<double> lone_atom_energies(Engine& engine, int element_count, int member_count) {
  std::vector<int> elements(element_count);
  std::iota(elements.begin(), elements.end(), 0);
  const Cluster atoms(std::vector<Vec3<double>>(element_count), elements, elements,
                      Cluster::Rows(element_count));
  Request request;
  request.forces = false;
  request.atom_energies = true;
  request.member_count = member_count;
  return evaluate(engine, atoms.neighborhood(), request).atom_energies;
}

}  // namespace ani
