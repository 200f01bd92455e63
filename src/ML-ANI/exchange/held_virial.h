// Under mts, the full model's virial less the fast one's, which stands until the next correction.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "ani/words.h"
#include "host/ranks.h"

namespace ani::glue {

class HeldVirial {
 public:
  using Virial = std::array<double, 6>;

  explicit HeldVirial(LAMMPS* lmp) : lmp_(lmp) {}

  // `models` tells them from any others. What is held for others is dropped.
  void begin_run(int interval, const std::string& models);
  void drop() { step_ = -1; }

  // Whether it dates from the last correction or later.
  bool is_current() const;
  // On a correcting step: whether anything may read the virial before the next one.
  bool will_be_read() const;

  // Every rank must call these, with its own shares.
  void hold(const Virial& difference);
  void add_to(Virial& virial) const;

  // For restart files. Reading throws ani::Error.
  Words to_words() const;
  void read(const Words& words);

 private:
  LAMMPS* lmp_;
  int interval_ = 1;
  std::string models_;
  std::int64_t step_ = -1, atom_count_ = 0;
  Virial difference_{};  // of all ranks
};

}  // namespace ani::glue
