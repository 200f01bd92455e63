#include "ani/torch/isolated_engine.h"

#include <utility>
#include <vector>

#include "ani/setup/lone_atoms.h"

namespace ani {
namespace {

class IsolatedEngine : public Engine {
 public:
  IsolatedEngine(std::unique_ptr<Engine> engine, int element_count)
      : engine_(std::move(engine)), lone_energies_(lone_atom_energies(*engine_, element_count, 1)) {}

  std::string description() const override { return engine_->description(); }
  std::size_t memory_bytes() const override { return engine_->memory_bytes(); }

  void compute(const Neighborhood& atoms, const Request& request, Results& results) override {
    engine_->compute(atoms, request, results);
    for (int index = 0; index < atoms.centre_count; ++index) {
      const int centre = atoms.centres[index];
      if (centre >= atoms.owned_count || atoms.element(centre) == no_element) continue;
      const double energy = request.scale * lone_energies_[atoms.element(centre)];
      results.energy -= request.weight(0) * energy;
      if (request.atom_energies) results.atom_energies[centre] -= request.weight(0) * energy;
      if (request.member_energies) results.member_energies[0] -= energy;
    }
  }

 private:
  std::unique_ptr<Engine> engine_;
  std::vector<double> lone_energies_;  // [element]
};

}  // namespace

std::unique_ptr<Engine> less_isolated_atoms(std::unique_ptr<Engine> engine, int element_count) {
  return std::make_unique<IsolatedEngine>(std::move(engine), element_count);
}

}  // namespace ani
