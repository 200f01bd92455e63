// A union-find in which each rank holds a block of the parents, and a parent is always lower than its child.
#include "species/components.h"

#include <algorithm>
#include <tuple>

namespace ani::species {
namespace {

// The key's root, or else its first ancestor that another rank holds.
Key climb(KeyTable<Key>& parent, Key key) {
  while (parent.holds(key) && parent[key] != key) {
    if (parent.holds(parent[key])) parent[key] = parent[parent[key]];
    key = parent[key];
  }
  return key;
}

// Returns the links that only a lower rank can make.
std::vector<Link> unite(KeyTable<Key>& parent, const std::vector<Link>& links) {
  std::vector<Link> left;
  for (const Link& link : links) {
    const auto [low, high] = std::minmax({climb(parent, link.low), climb(parent, link.high)});
    if (parent.holds(high))
      parent[high] = low;
    else if (low != high)
      left.push_back({high, low});
  }
  const auto ends = [](const Link& link) { return std::tie(link.high, link.low); };
  std::sort(left.begin(), left.end(), [&](const Link& a, const Link& b) { return ends(a) < ends(b); });
  const auto same = [&](const Link& a, const Link& b) { return ends(a) == ends(b); };
  left.erase(std::unique(left.begin(), left.end(), same), left.end());
  return left;
}

// Each round halves the number of ranks between a key and its root.
void point_at_roots(MPI_Comm world, KeyTable<Key>& parent) {
  std::vector<Link> open;  // a key, and its ancestor on another rank
  for (Key key = parent.first(); key < parent.end(); ++key) {
    parent[key] = climb(parent, key);
    if (!parent.holds(parent[key])) open.push_back({key, parent[key]});
  }
  while (over_ranks(world, MPI_SUM, open.size()) > 0) {
    const std::vector<Key> above = parent.fetch(open, &Link::low);
    std::vector<Link> still_open;
    for (std::size_t i = 0; i < open.size(); ++i) {
      parent[open[i].high] = above[i];
      if (above[i] != open[i].low) still_open.push_back({open[i].high, above[i]});
    }
    open.swap(still_open);
  }
}

}  // namespace

KeyTable<Key> lowest_connected(MPI_Comm world, Key keys, std::vector<Link> links) {
  KeyTable<Key> parent(world, keys);
  for (Key key = parent.first(); key < parent.end(); ++key) parent[key] = key;
  // Links only move to lower ranks, so there are at most as many rounds as ranks.
  while (over_ranks(world, MPI_SUM, links.size()) > 0)
    links = unite(parent, parent.deliver(links, &Link::high));
  point_at_roots(world, parent);
  return parent;
}

}  // namespace ani::species
