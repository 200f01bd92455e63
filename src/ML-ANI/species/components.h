// The connected components of a graph whose links are spread over the ranks.
#pragma once

#include <vector>

#include "species/key_table.h"

namespace ani::species {

struct Link {
  Key high, low;
};

// For each key, the lowest that it is connected to. Every rank must call it.
KeyTable<Key> lowest_connected(MPI_Comm world, Key keys, std::vector<Link> links);

}  // namespace ani::species
