#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "ani/cluster.h"
#include "ani/error.h"
#include "ani/host_list.h"

namespace ani::test {
namespace {

using Rows = std::vector<std::vector<int>>;

// Two clouds far apart, so that most boxes are empty. The last 100 atoms are ghosts.
Cluster clouds(double size, double reach) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(0, size);
  std::vector<Vec3<double>> positions(500);
  for (std::size_t atom = 0; atom < positions.size(); ++atom)
    positions[atom] = {place(random) - (atom % 2 == 0 ? 0 : 90), place(random), place(random)};
  return {positions, std::vector<int>(500), {0}, 400, reach};
}

Rows rows_of(const NeighborList& list) {
  Rows rows(400);
  for (int atom = 0; atom < 400; ++atom) {
    for (int slot = 0; slot < list.counts[atom]; ++slot) rows[atom].push_back(list.neighbor(atom, slot));
  }
  return rows;
}

Rows sorted(Rows rows) {
  for (std::vector<int>& row : rows) std::sort(row.begin(), row.end());
  return rows;
}

TEST(HostList, FindsWhatASearchOfAllPairsDoesOnAnyThreads) {
  const Cluster cluster = clouds(14, 4), wider = clouds(14, 6);
  const Rows expected = rows_of(cluster.neighborhood().list);
  HostList list;
  list.search(cluster.neighborhood(), 4, 1);
  const Rows alone = rows_of(list.view());
  EXPECT_EQ(sorted(alone), expected);
  list.search(cluster.neighborhood(), 4, 3);
  EXPECT_EQ(rows_of(list.view()), alone);
  list.trim(wider.neighborhood(), 4, 3);
  EXPECT_EQ(rows_of(list.view()), expected);
}

TEST(HostList, RefusesWhatIsNoMatter) {
  const auto failure = [](const Cluster& cluster) {
    return failure_of([&] { HostList().search(cluster.neighborhood(), 2, 2); });
  };
  EXPECT_THAT(failure(clouds(1, 2)), testing::HasSubstr("more densely than any matter"));
  EXPECT_THAT(failure(Cluster({{0, 0, 0}, {0, NAN, 0}}, {0, 0}, {0}, 2, 2)),
              testing::HasSubstr("not finite"));
}

}  // namespace
}  // namespace ani::test
