// The functions of pack_math.h on one number, for tests that are not compiled for an instruction set.
#pragma once

#include <map>
#include <string>

namespace ani::test {

struct PackFunction {
  float (*in_single)(float);
  double (*in_double)(double);
};

// [instruction set's key][function's name]. Each copy of pack_functions.cpp adds its own.
inline std::map<std::string, std::map<std::string, PackFunction>> pack_functions;

}  // namespace ani::test
