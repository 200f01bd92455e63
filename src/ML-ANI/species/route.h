// Sending each item of a list to a rank of its own choice, and getting answers back.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace ani::species {

// Every rank must make it, and call its functions.
class Route {
 public:
  Route(MPI_Comm world, const std::vector<int>& destinations);

  // The items that came here, in the order of their senders.
  template <class Item>
  std::vector<Item> send(const std::vector<Item>& items) const {
    static_assert(std::is_trivially_copyable_v<Item>);
    std::vector<Item> sorted(items.size()), received(incoming_.total());
    for (std::size_t i = 0; i < items.size(); ++i) sorted[places_[i]] = items[i];
    swap(sorted.data(), outgoing_, received.data(), incoming_, sizeof(Item));
    return received;
  }

  // Takes an answer to each item that came here, and gives the answer to each that left.
  template <class Answer>
  std::vector<Answer> reply(const std::vector<Answer>& answers) const {
    static_assert(std::is_trivially_copyable_v<Answer>);
    std::vector<Answer> sorted(places_.size()), received(places_.size());
    swap(answers.data(), incoming_, sorted.data(), outgoing_, sizeof(Answer));
    for (std::size_t i = 0; i < received.size(); ++i) received[i] = sorted[places_[i]];
    return received;
  }

 private:
  struct Layout {
    std::vector<int> counts, starts;  // [rank]
    int total() const { return starts.back() + counts.back(); }
  };

  void swap(const void* from, const Layout& sent, void* to, const Layout& received, int item_bytes) const;

  MPI_Comm world_;
  Layout outgoing_, incoming_;
  std::vector<int> places_;  // [item] its index once sorted by destination
};

long long over_ranks(MPI_Comm world, MPI_Op operation, long long value);

}  // namespace ani::species
