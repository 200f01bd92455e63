#pragma once

#include "ani/engine.h"
#include "ani/vec3.h"

namespace ani {

// Fills host results one atom and one edge at a time, for engines whose time goes elsewhere.
// Energies and gradients come in kcal/mol and angstrom, and are scaled here.
class SerialTally {
 public:
  // Clears the results that the request names, and checks the centres' positions.
  SerialTally(const Neighborhood& atoms, const Request& request, Results& results);

  void add_energy(int centre, int requested_member, double energy);
  void add_dispersion(int centre, double energy);
  // The gradient is the members' weighted sum.
  void add_edge(int centre, int neighbor, const Vec3<double>& vector, const Vec3<double>& gradient);
  // See tally_moment().
  void add_moment(int centre, int neighbor, const Vec3<double>& moment, const Vec3<double>& count_gradient);

 private:
  const Request& request_;
  Results& results_;
};

}  // namespace ani
