#include "ani/reference/reference_dispersion.h"

#include <vector>

#include "ani/dispersion.h"
#include "ani/edges.h"
#include "ani/units.h"

namespace ani {
namespace {

class Dispersion {
 public:
  Dispersion(const DispersionTerm& term, const Neighborhood& atoms)
      : term_(term), atoms_(atoms), coordination_(atoms.atom_count) {}

  void count_bonds(int centre) {
    for (const Edge& edge : edges(centre)) coordination_[centre] += edge.count.value;
  }

  void share_with_ghosts() { fill_ghosts(atoms_, coordination_.data()); }

  void add(int centre, double weight, SerialTally& tally) const {
    double energy = 0, by_coordination = 0;
    Vec3<double> moment{};
    for (const Edge& edge : edges(centre)) {
      const EdgeDispersion<double> share = share_of(centre, edge);
      energy += share.energy;
      by_coordination += 2 * share.by_coordination;
      moment += share.by_coordination * edge.vector;
    }
    tally.add_dispersion(centre, kcal_per_hartree * energy);
    for (const Edge& edge : edges(centre)) {
      const Vec3<double> direction = (weight * kcal_per_hartree / edge.r) * edge.vector;
      const double slope = share_of(centre, edge).by_distance + by_coordination * edge.count.slope;
      tally.add_edge(centre, edge.neighbor, edge.vector, slope * direction);
      tally.add_moment(centre, edge.neighbor, moment, edge.count.slope * direction);
    }
  }

 private:
  struct Edge {
    int neighbor;
    Vec3<double> vector;
    double r;
    Sloped<double> count;
  };

  const DispersionElement& element(int atom) const { return term_.elements[atoms_.element(atom)]; }
  Blend<double> blend(int atom) const { return blend_references<double>(element(atom), coordination_[atom]); }

  std::vector<Edge> edges(int centre) const {
    std::vector<Edge> found;
    for_each_edge(atoms_, centre, term_.cutoff.radius, [&](int neighbor, int, const Vec3<double>& vector) {
      const double r = sqrt(dot(vector, vector));
      const double radii = element(centre).radius + element(neighbor).radius;
      found.push_back({neighbor, vector, r, bond_count(r, radii, term_.cutoff.radius)});
    });
    return found;
  }

  EdgeDispersion<double> share_of(int centre, const Edge& edge) const {
    const DispersionPair& pair =
        term_.pairs[atoms_.element(centre) * term_.elements.size() + atoms_.element(edge.neighbor)];
    const PairBlend<double> own = blend_pair(element(centre), coordination_[centre], blend(centre), pair);
    return edge_dispersion(pair_c6(own, blend(edge.neighbor)), unit_dispersion(edge.r, pair, term_.cutoff));
  }

  const DispersionTerm& term_;
  const Neighborhood& atoms_;
  std::vector<double> coordination_;  // [atom]
};

}  // namespace

void add_dispersion(const DispersionTerm& term, const Neighborhood& atoms, const Request& request,
                    SerialTally& tally) {
  std::vector<int> centres;
  for (int index = 0; index < atoms.centre_count; ++index) {
    if (atoms.element(atoms.centres[index]) != no_element) centres.push_back(atoms.centres[index]);
  }
  Dispersion dispersion(term, atoms);
  for (const int centre : centres) dispersion.count_bonds(centre);
  dispersion.share_with_ghosts();
  for (const int centre : centres) dispersion.add(centre, request.weight_of_dispersion(), tally);
}

}  // namespace ani
