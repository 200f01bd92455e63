// The team that the GPU stages are written for (ani/gpu/team.h), on a Kokkos team.
#pragma once

#include <Kokkos_Core.hpp>

#include "ani/gpu/team.h"

namespace ani::kokkos {

template <class Member>
class Team {
 public:
  using Word = gpu::Word;

  ANI_INLINE Team(const Member& member, char* scratch)
      : member_(member), scratch_(scratch), rank_(member.team_rank()), size_(member.team_size()) {}

  ANI_INLINE int rank() const { return rank_; }
  ANI_INLINE int size() const { return size_; }
  ANI_INLINE char* scratch() const { return scratch_; }

  ANI_INLINE void barrier() const {
    if (size_ > 1) member_.team_barrier();
  }

  template <class Value>
  ANI_INLINE Value sum(Value value) const {
    if (size_ > 1) member_.team_reduce(Kokkos::Sum<Value>(value));
    return value;
  }

  ANI_INLINE Word bit_or(Word bits) const {
    if (size_ > 1) member_.team_reduce(Kokkos::BOr<Word>(bits));
    return bits;
  }

  ANI_INLINE gpu::Prefix scan(int value) const {
    if (size_ == 1) return {0, value};
    const int before = member_.team_scan(value);
    int total = before + value;
    member_.team_broadcast(total, size_ - 1);
    return {before, total};
  }

  ANI_INLINE Word atomic_add(Word* target, Word value) const {
    return Kokkos::atomic_fetch_add(target, value);
  }
  ANI_INLINE void atomic_or(Word* target, Word value) const { Kokkos::atomic_or(target, value); }
  ANI_INLINE void atomic_max(Word* target, Word value) const { Kokkos::atomic_max(target, value); }

 private:
  const Member& member_;
  char* scratch_;
  int rank_, size_;
};

}  // namespace ani::kokkos
