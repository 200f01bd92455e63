#include "ani/serial_tally.h"

#include "ani/edges.h"
#include "ani/tally.h"

namespace ani {
namespace {

void clear(const Strided<double>& array, int rows, int columns) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) array(row, column) = 0;
  }
}

auto adder(const Strided<double>& array) {
  return [&array](int atom, int component, double value) { array(atom, component) += value; };
}

}  // namespace

SerialTally::SerialTally(const Neighborhood& atoms, const Request& request, Results& results)
    : request_(request), results_(results) {
  require_host_memory(atoms);
  clear_totals(request, results);
  if (request.forces) clear(results.forces, atoms.atom_count, 3);
  if (request.atom_energies) clear({results.atom_energies, 1}, atoms.atom_count, 1);
  if (request.atom_virials) clear(results.atom_virials, atoms.atom_count, virial_size);
  if (request.centroid_virials) clear(results.centroid_virials, atoms.atom_count, centroid_size);
  for (int index = 0; index < atoms.centre_count; ++index) {
    const int centre = atoms.centres[index];
    if (atoms.element(centre) != no_element && !is_finite(position(atoms.positions, centre)))
      results.status.mark_bad(centre);
  }
}

void SerialTally::add_energy(int centre, int requested_member, double energy) {
  if (!is_finite(energy)) results_.status.mark_bad(centre);
  const double scaled = request_.scale * energy, weighted = request_.weight(requested_member) * scaled;
  results_.energy += weighted;
  if (request_.atom_energies) results_.atom_energies[centre] += weighted;
  if (request_.member_energies) results_.member_energies[requested_member] += scaled;
}

void SerialTally::add_dispersion(int centre, double energy) {
  if (!is_finite(energy)) results_.status.mark_bad(centre);
  const double scaled = request_.scale * energy, weighted = request_.weight_of_dispersion() * scaled;
  results_.energy += weighted;
  if (request_.atom_energies) results_.atom_energies[centre] += weighted;
  for (double& member_energy : results_.member_energies) member_energy += scaled;
}

void SerialTally::add_moment(int centre, int neighbor, const Vec3<double>& moment,
                             const Vec3<double>& count_gradient) {
  if (!request_.centroid_virials) return;
  tally_moment(centre, neighbor, request_.scale * moment, count_gradient, adder(results_.centroid_virials));
}

void SerialTally::add_edge(int centre, int neighbor, const Vec3<double>& vector,
                           const Vec3<double>& gradient) {
  if (!is_finite(vector) || !is_summable(gradient)) results_.status.mark_bad(centre);
  if (dot(vector, vector) < collapse_distance * collapse_distance) {
    results_.status.mark_collapsed(centre, neighbor);
  }
  const Vec3<double> scaled = request_.scale * gradient;
  const EdgeVirial<double> virial = edge_virial(vector, scaled);
  if (request_.forces) tally_forces(centre, neighbor, scaled, adder(results_.forces));
  if (request_.atom_virials) tally_atom_virials(centre, neighbor, virial, adder(results_.atom_virials));
  if (request_.centroid_virials) tally_centroid_virials(neighbor, virial, adder(results_.centroid_virials));
  if (request_.virial) {
    for (int c = 0; c < virial_size; ++c) results_.virial[c] += virial.component[c];
  }
}

}  // namespace ani
