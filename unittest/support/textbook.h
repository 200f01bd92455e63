// What the reference engine is compared with: the published formulas, sharing no code with the library.
#pragma once

#include <gtest/gtest.h>

#include "ani/cluster.h"
#include "ani/potential.h"

namespace ani::test {

// Compares each atom's energy, as the mean of all members, and the work that the forces do along one
// displacement of all atoms. Ghosts are atoms like any other, and must not have been folded.
testing::AssertionResult matches_textbook(const Potential& potential, const Neighborhood& atoms,
                                          const Evaluation& found);

}  // namespace ani::test
