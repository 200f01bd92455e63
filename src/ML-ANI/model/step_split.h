// What `mts N` and `fast MODEL` ask for.
#pragma once

#include <string>

#include "ani/setup/keywords.h"

namespace ani::glue {

struct StepSplit {
  int interval = 0;  // of the full model, in steps; 0 if it was not given
  std::string fast;  // empty for the first member

  bool is_on() const { return interval > 1; }

  // They write to this.
  Keywords keywords() {
    return {{"mts",
             [this](const Words& values) {
               interval = to_integer(values[0]).value_or(0);
               if (interval < 1) throw Error("the number of steps between evaluations of the full model");
             }},
            {"fast", [this](const Words& values) { fast = values[0]; }}};
  }
};

}  // namespace ani::glue
