#pragma once

#include "ani/cuda/card.h"

namespace ani::cuda {

// An engine's paths, with nothing that checks them or chooses among them.
class Paths {
 public:
  virtual ~Paths() = default;

  // The engine runs this path until the next call. Throws PathUnsuited or ani::Error.
  virtual Engine& on(Path path) = 0;
  // Whether the last evaluation outgrew the tensor cores' range. If so, its results mean nothing.
  virtual bool overflowed() const = 0;
  virtual const Card& card() = 0;
};

}  // namespace ani::cuda
