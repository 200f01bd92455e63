// What is kept about an atom, and travels with it between ranks and through restart files.
#pragma once

#include <cstdint>
#include <vector>

#include "species/key_table.h"

namespace ani::species {

// A pair of atoms that has come within the cap in this window. The atom with the higher key keeps it.
struct Contact {
  Key partner;
  std::int64_t depth;  // the cap less the distance, summed over the samples, in millionths of an angstrom
  int latest;          // the same, for the sample that is being taken
};

// A molecule of the last window.
struct Origin {
  Key molecule = no_key;
  std::int64_t atoms = 0;
};

struct Track {
  // Stands in for the atom's ID, since LAMMPS renumbers and reuses those. An atom that joins later has a
  // higher one.
  Key key = no_key;
  int element = 0;  // zero while the atom is not followed
  int samples = 0;  // of this window
  Origin origin;
  std::vector<Contact> contacts;

  static constexpr int most_contacts = 1000;
  static constexpr int packed_size(int contacts) { return 6 + 2 * contacts; }
  int packed_size() const { return packed_size(static_cast<int>(contacts.size())); }

  // Both return the number of values.
  int pack(double* values) const;
  int unpack(const double* values);
};

}  // namespace ani::species
