// A library for the keyword `ops`.

#include <torch/library.h>

namespace {

double tripled(double value) { return 3 * value; }

}  // namespace

TORCH_LIBRARY(ani_test, library) { library.def("tripled", tripled); }
