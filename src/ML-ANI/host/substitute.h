#pragma once

#include <utility>

namespace ani::glue {

// Gives one of LAMMPS's variables another value, for as long as this object lives.
template <class T>
class Substitute {
 public:
  template <class Value>
  Substitute(T& variable, Value value) : variable_(variable), kept_(std::exchange(variable, value)) {}
  Substitute(const Substitute&) = delete;
  Substitute& operator=(const Substitute&) = delete;
  ~Substitute() { variable_ = kept_; }

 private:
  T& variable_;
  T kept_;
};

}  // namespace ani::glue
