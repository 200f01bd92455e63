// An array that is too long for one rank: each holds an equal block of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "species/route.h"

namespace ani::species {

using Key = std::int64_t;
inline constexpr Key no_key = -1;

template <class Value>
class KeyTable {
 public:
  // The keys run from 0 to size - 1.
  KeyTable(MPI_Comm world, Key size) : world_(world) {
    int rank, ranks;
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &ranks);
    block_ = size / ranks + 1;
    first_ = rank * block_;
    values_.resize(block_);
  }

  // This rank's block.
  Key first() const { return first_; }
  Key end() const { return first_ + block_; }
  bool holds(Key key) const { return key >= first() && key < end(); }
  Value& operator[](Key key) { return values_[key - first_]; }

  // Every rank must call the rest.

  // The way to the ranks that hold these keys.
  Route route(const std::vector<Key>& keys) const {
    std::vector<int> ranks(keys.size());
    std::transform(keys.begin(), keys.end(), ranks.begin(), [&](Key key) { return key / block_; });
    return {world_, ranks};
  }

  // Sends each item to the rank that holds its key.
  template <class Item>
  std::vector<Item> deliver(const std::vector<Item>& items, Key Item::*key) const {
    return route(column(items, key)).send(items);
  }

  std::vector<Value> fetch(const std::vector<Key>& keys) const {
    const Route way = route(keys);
    std::vector<Value> answers;
    for (const Key key : way.send(keys)) answers.push_back(values_[key - first_]);
    return way.reply(answers);
  }

  template <class Item>
  std::vector<Value> fetch(const std::vector<Item>& items, Key Item::*key) const {
    return fetch(column(items, key));
  }

 private:
  template <class Item>
  static std::vector<Key> column(const std::vector<Item>& items, Key Item::*key) {
    std::vector<Key> keys(items.size());
    std::transform(items.begin(), items.end(), keys.begin(), [&](const Item& item) { return item.*key; });
    return keys;
  }

  MPI_Comm world_;
  Key block_, first_;
  std::vector<Value> values_;
};

}  // namespace ani::species
