// Structures side by side as one neighborhood, in which they are blind to each other.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "ani/engine.h"
#include "native/structure.h"

namespace ani::python {

// What a structure gets, with its images' shares added to their atoms.
struct Outcome {
  std::vector<double> energies;    // [atom]
  std::vector<double> forces;      // [atom][3], if requested
  std::array<double, 6> virial{};  // xx yy zz xy xz yz, if requested

  std::string error;    // if there is one, there is nothing else
  std::string overlap;  // names two atoms within collapse_distance, if there are any
};

// It keeps its arrays from one use to the next.
class Batch {
 public:
  explicit Batch(int element_count);

  // Borrows the structures until the next call.
  void fill(const std::vector<const Structure*>& structures);

  // The status counts atoms through the whole batch.
  Status compute(Engine& engine, Request request);
  Outcome outcome(int structure) const;

  // Which structure an atom of the batch is in, and its index there.
  std::pair<int, int> locate(int atom) const;

 private:
  // The atoms of all structures come before all their images.
  struct Part {
    const Structure* structure;
    int first_atom, first_image;

    int row(int site) const {
      const int atoms = structure->atom_count();
      return site < atoms ? first_atom + site : first_image + site - atoms;
    }
  };

  void fill_list();

  std::vector<Part> parts_;
  std::vector<int> element_of_type_, elements_, owners_, centres_, counts_, entries_;
  std::vector<const int*> rows_;
  std::vector<double> positions_, energies_, forces_, atom_virials_;
  Neighborhood atoms_;
  Request request_;
  Results results_;
};

}  // namespace ani::python
